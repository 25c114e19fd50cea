// Generated from src/tab/world/calls.rs by `npm run generate`. Do not edit.

type Answer<T> = T | Promise<T>;

export interface Calls {
  begin: (args: object, node: Node) => Answer<void>;
  inputDelivered: (args: object, node: Node) => Answer<void>;
  settle: (args: { question: Question; look: ViewRequest | null }, node: Node) => Answer<Settled>;
  end: (args: object, node: Node) => Answer<void>;
  ping: (args: object, node: Node) => Answer<void>;
  isAtRest: (args: { justSettled: boolean }, node: Node) => Answer<boolean>;
  fetchText: (args: { url: string; max: number }, node: Node) => Answer<string | undefined>;
  afterNextPaint: (args: object, node: Node) => Answer<void>;
  nextChange: (args: object, node: Node) => Answer<void>;
  progress: (args: object, node: Node) => Answer<Progress>;
  bindFrame: (args: { frame: string }, node: Node) => Answer<void>;
  noteHandler: (args: object, node: Node) => Answer<void>;
  noteRootOf: (args: object, node: Node) => Answer<void>;
  learnSheet: (args: { address: string; text: string }, node: Node) => Answer<boolean>;
  look: (args: { request: ViewRequest }, node: Node) => Answer<View>;
  locate: (args: { wanted: Wanted; max: number }, node: Node) => Answer<Located>;
  read: (args: { id: number | null; markdown: boolean; max: number }, node: Node) => Answer<Reading>;
  table: (args: { id: number | null; max: number }, node: Node) => Answer<TableReading>;
  showsText: (args: { text: string }, node: Node) => Answer<boolean>;
  isOnShow: (args: { id: number }, node: Node) => Answer<boolean>;
  title: (args: object, node: Node) => Answer<Title>;
  secretValues: (args: object, node: Node) => Answer<Array<string>>;
  viewportSize: (args: object, node: Node) => Answer<Point>;
  outlinesOf: (args: { listed: Array<Listed> }, node: Node) => Answer<Array<Outline>>;
  timeFrames: (args: { count: number; measureMs: number; stallMs: number }, node: Node) => Answer<Timing>;
  describeDisplay: (args: object, node: Node) => Answer<Display>;
  aimAt: (args: { id: number; purpose: Purpose; max: number }, node: Node) => Answer<Aim | undefined>;
  barPresses: (args: { count: number }, node: Node) => Answer<void>;
  explainMiss: (args: { max: number }, node: Node) => Answer<Miss>;
  aimThroughFrame: (args: { frame: string; point: Point; max: number }, node: Node) => Answer<Aim>;
  outOfFrame: (args: { frame: string; point: Point }, node: Node) => Answer<Point>;
  checkPoint: (args: { point: Point }, node: Node) => Answer<void>;
  clickDirectly: (args: { id: number }, node: Node) => Answer<void>;
  watchForDrag: (args: object, node: Node) => Answer<void>;
  watchForDrop: (args: object, node: Node) => Answer<void>;
  takesDrop: (args: object, node: Node) => Answer<boolean>;
  nativeDragBegan: (args: object, node: Node) => Answer<boolean>;
  scroll: (args: { id: number | null; direction: ScrollDirection | null }, node: Node) => Answer<Scrolled>;
  wheelMoved: (args: object, node: Node) => Answer<boolean>;
  prepareFill: (args: { id: number; text: string; max: number }, node: Node) => Answer<FillPlan>;
  fillDirectly: (args: object, node: Node) => Answer<void>;
  focusBox: (args: { index: number }, node: Node) => Answer<boolean>;
  afterSelectionChange: (args: object, node: Node) => Answer<void>;
  pasteFill: (args: object, node: Node) => Answer<boolean>;
  caretToEnd: (args: object, node: Node) => Answer<void>;
  nextStep: (args: object, node: Node) => Answer<string | undefined>;
  needsRetyping: (args: object, node: Node) => Answer<boolean>;
  wasIgnored: (args: object, node: Node) => Answer<boolean>;
  beforeSubmit: (args: { max: number }, node: Node) => Answer<Readiness>;
  prepareTyping: (args: { text: string }, node: Node) => Answer<boolean>;
  keysWereLost: (args: object, node: Node) => Answer<boolean>;
  focusedFrame: (args: object, node: Node) => Answer<string | undefined>;
  paste: (args: { text: string }, node: Node) => Answer<boolean>;
  toggleToClick: (args: { id: number; on: boolean }, node: Node) => Answer<Toggle | undefined>;
  stateOf: (args: { id: number }, node: Node) => Answer<Checkedness | undefined>;
  prepareChoice: (args: { id: number; wanted: Array<string>; max: number }, node: Node) => Answer<boolean>;
  beginSelecting: (args: { id: number }, node: Node) => Answer<void>;
  prepareToOpen: (args: object, node: Node) => Answer<boolean>;
  beginSeeking: (args: { label: string }, node: Node) => Answer<void>;
  seekOption: (args: { maySearch: boolean }, node: Node) => Answer<Seeking>;
  clickOutside: (args: object, node: Node) => Answer<void>;
  waysToClose: (args: { succeeded: boolean }, node: Node) => Answer<Array<Closing>>;
  prepareUpload: (args: { id: number }, node: Node) => Answer<FileField | undefined>;
  prepareChooser: (args: object, node: Node) => Answer<FileField>;
  expectPicker: (args: { expected: boolean }, node: Node) => Answer<void>;
  clearFiles: (args: object, node: Node) => Answer<void>;
  filesArrived: (args: object, node: Node) => Answer<boolean>;
  filesVanished: (args: object, node: Node) => Answer<boolean>;
  fileInput: (args: { id: number }, node: Node) => Answer<Element | undefined>;
  findLogin: (args: object, node: Node) => Answer<FoundLogin | undefined>;
  fillUsername: (args: { origin: string; name: string }, node: Node) => Answer<boolean>;
  fillPassword: (args: { origin: string; secret: string }, node: Node) => Answer<void>;
  fillCode: (args: { origin: string; code: string }, node: Node) => Answer<void>;
  isPastLogin: (args: { origin: string }, node: Node) => Answer<boolean>;
  takePicker: (args: object, node: Node) => Answer<Picker | undefined>;
  pick: (args: { value: string }, node: Node) => Answer<void>;
  selectedText: (args: object, node: Node) => Answer<string>;
  objectsToLeaving: (args: object, node: Node) => Answer<boolean>;
  showRequest: (args: { message: string }, node: Node) => Answer<boolean>;
  withdrawRequest: (args: object, node: Node) => Answer<void>;
  placeForPicture: (args: { id: number; max: number }, node: Node) => Answer<Placed>;
  unfoldPage: (args: object, node: Node) => Answer<Metrics>;
  visit: (args: { top: number; bottom: number }, node: Node) => Answer<void>;
  drawRefs: (args: { listed: Array<Listed>; wholePage: boolean }, node: Node) => Answer<void>;
  maskSecrets: (args: object, node: Node) => Answer<Metrics>;
  unstage: (args: object, node: Node) => Answer<void>;
}

export type Aim = { point: Point, scrolled: boolean,
/**
 * The element only shows once the pointer is here.
 */
hoverFirst: boolean,
/**
 * The press is for a document inside the element.
 */
passesOn?: boolean | null, toggle?: Toggle | null, };

/**
 * The main thing that a step of a sign-in form asks for.
 */
export type Asks = "username" | "password" | "code";

export type Checkedness = "checked" | "unchecked" | "mixed";

/**
 * A way to close a list.
 */
export type Closing = "escape" | "click" | "outside";

export type Description = { role: string, name: string,
/**
 * Its name is all the text on it, as a row's is.
 */
captioned: boolean, uncut?: string | null, value?: string | null, states?: Array<string> | null, context?: string | null, size?: [number, number] | null, options?: Array<string> | null, placeholder?: string | null, href?: string | null, };

export type Display = { visibility: string, focused: boolean, devicePixelRatio: number, viewport: [number, number], gpu: GpuInfo, };

/**
 * One line. `rank` is 0 on the screen, less on top of it, and otherwise the distance to it.
 */
export type Entry = { rank: number, above: boolean, parts: Array<EntryPart>, };

export type EntryControl = { id: number, element: Description,
/**
 * The rest of its line says its name.
 */
bare: boolean,
/**
 * It is one of those in `on_hover`.
 */
folded: boolean, };

export type EntryPart = { "text": EntryText } | { "control": EntryControl } | { "frame": string };

/**
 * `uncut` is the text with its surroundings, where the page has cut it.
 */
export type EntryText = { text: string, uncut?: string | null, };

/**
 * How much to send. `offset` and `limit` count controls, and the lengths characters.
 */
export type Extent = { offset?: number | null, limit?: number | null, nearLength: number, wholeLength: number, mostLength: number, };

export type FailedRequest = { method: string,
/**
 * The address, without its query.
 */
place: string,
/**
 * 0 if no reply came.
 */
status: number, };

export type FileField = { multiple: boolean, takesFolder: boolean, };

export type FillMethod = "direct" | "field" | "number" | "editor" | "boxes" | "steps" | "keys";

export type FillPlan = { method: FillMethod, secret: boolean, };

export type FoundLogin = { origin: string, asks: Asks, hasCode: boolean, username: string, focused: boolean, };

export type FoundRow = { cells: Array<string>, links: Array<string>, id?: number | null, };

export type FoundTable = { columns: Array<string>, rows: Array<FoundRow>, undrawn: number, size: number, };

/**
 * What draws a page's WebGL and WebGPU, or why nothing does.
 */
export type GpuInfo = {
/**
 * The unmasked vendor and renderer.
 */
webgl: { found: true; vendor: string; renderer: string } | { found: false; why: string },
/**
 * The default adapter. `fallback` means that it is software.
 */
webgpu: { found: true; vendor: string; architecture: string; device: string; description: string; fallback: boolean } | { found: false; why: string }, };

/**
 * What a field holds in place of the text that it was given. A secret one does not say.
 */
export type Kept = { value?: string | null, };

export type Listed = { id: number, ref: string, };

export type Located = { matches: Array<Match>, count: number,
/**
 * Whether the name is all of theirs.
 */
whole: boolean, similar: Array<Match>, invalid: boolean,
/**
 * Where nothing matches: the open modal, and whether something behind it would.
 */
modal?: Match | null, behind: boolean, };

export type Match = { id: number, role: string, name: string, context?: string | null, shown: boolean, };

export type Metrics = { scrollX: number, scrollY: number, width: number, height: number, pageWidth: number, pageHeight: number, devicePixelRatio: number, };

/**
 * A request that failed, with the start of its body, or else what was thrown.
 */
export type Mishap = { request?: FailedRequest | null, text: string, };

/**
 * How a click went wrong.
 */
export type Miss = "moved" | "cutShort" | "swallowed" | "pressedOnly";

/**
 * The part of a listed element that is in view.
 */
export type Outline = { ref: string, from: Point, to: Point, };

/**
 * Text, the number of a link, or a frame whose text belongs here.
 */
export type Part = string | number | { frame: string, };

/**
 * `type` is the field's.
 */
export type Picker = { type: string, value: string, min: string, max: string, options: Array<PickerOption>, };

export type PickerOption = { label: string, group: string, disabled: boolean, hidden: boolean, };

/**
 * An element with its opposite corners.
 */
export type Placed = { found: Match, from: Point, to: Point, };

export type Point = { x: number, y: number, };

export type Progress = { parsed: boolean, elements: number, };

export type Purpose = { "click": { count: number, isFirstTry: boolean, } } | "hover" | "grab" | "drop";

export type Question = { capMs: number,
/**
 * How long to give a script that has just arrived to start running.
 */
lingerMs: number,
/**
 * Whether scroll listeners and observers need the page to be painted first.
 */
paint: boolean,
/**
 * Whether there are frames in other processes, all with a probe that listens ahead of its page.
 */
flush: boolean,
/**
 * The question was sent right behind the input, and may have overtaken it.
 */
afterInput: boolean, mayRetype: boolean,
/**
 * The caller asked for a new page.
 */
navigates: boolean,
/**
 * The registrable domains, or the addresses, that are the page's own.
 */
sites: Array<string>,
/**
 * Whether the report is to tell what was followed.
 */
traced: boolean, max: number, };

export type Readiness = {
/**
 * Enter would still go to the field.
 */
ready: boolean,
/**
 * Enter would send something else than what it was given.
 */
altered: boolean, kept?: Kept | null, };

export type Reading = { parts: Array<Part>, secrets: Array<string>, };

export type RefusalKind = "stale" | "hidden" | "covered" | "disabled" | "readonly" | "unsuitable" | "invalid" | "ambiguous" | "absent";

export type Refused = { kind: RefusalKind, detail: string, cover?: Match, };

export type Report = { pending: Array<string>,
/**
 * Whether anything happened since the last report, which other frames may be reacting to.
 */
worked: boolean, hasContent: boolean,
/**
 * There is no probe to wait for the parser, because scripts are forbidden.
 */
parsing: boolean, downloading: boolean, printed: boolean, mishaps: Array<Mishap>,
/**
 * Lines for the log.
 */
timeline: Array<string>, kept?: Kept | null,
/**
 * A hidden range input has a new value, and what the page draws for it is as it was.
 */
thumbStayed: boolean, view?: View | null, };

/**
 * A way to scroll.
 */
export type ScrollDirection = "up" | "down" | "left" | "right" | "top" | "bottom";

export type Scrolled = { moved: boolean,
/**
 * Where to turn a real wheel, for what scrolls by script or inside a frame.
 */
wheel?: Wheel | null, };

/**
 * A field in which a list is searched, and what it holds.
 */
export type SearchField = { id: number, value: string, };

/**
 * One step in the search for an option.
 */
export type Seeking = { "found": number } | "alreadyChosen" | "notYet" | { "search": SearchField };

export type Settled = "missed" | { "done": Report };

export type TableReading = { table?: FoundTable | null, secrets: Array<string>, };

export type Timing = { intervals: Array<number>, stalled: boolean, };

export type Title = { title: string, secrets: Array<string>, };

/**
 * A checkbox, radio button or switch, before it is clicked.
 */
export type Toggle = { id: number, state: Checkedness, };

export type View = { title: string, entries: Array<Entry>,
/**
 * The names of the controls that every row reveals on hover.
 */
onHover: Array<string>, modal: boolean,
/**
 * What was not sent: counts of controls, whether there is text among it, and the next headings.
 */
above: number, below: number, moreText: boolean, headings: Array<string>, messages: Array<string>, secrets: Array<string>, retired: Array<number>,
/**
 * Large, fully parsed, and without custom elements.
 */
ordinary: boolean,
/**
 * Other origins' style sheets that it needs and cannot read.
 */
sheets: Array<string>, };

export type ViewRequest = { extent: Extent, max: number, find: Array<string>, within?: number | null,
/**
 * Asks for messages, and says whether the action led to this document.
 */
arrived?: boolean | null,
/**
 * For an onlooker: leaves what the page remembers of the agent's last look as it is.
 */
peek: boolean, };

/**
 * A selector, or else a name.
 */
export type Wanted = { selector?: string | null, name?: string | null, role?: string | null, in?: string | null, nth?: number | null,
/**
 * A field is meant, rather than a heading or a link of the same name.
 */
toFill: boolean, };

export type Wheel = { at: Point, by: Point, };
