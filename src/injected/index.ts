// Everything that Rust calls in a frame's isolated world, where page scripts cannot reach.

import { isOnShow } from './act/aim';
import { beforeSubmit, caretToEnd, fillDirectly, focusBox, focusIsSecret, needsRetyping, pasteFill, prepareChoice, prepareFill, type FillPlan } from './act/fill';
import { aimThroughFrame, bindFrame, outOfFrame } from './act/frames';
import { guardClicks } from './act/landing';
import { isClosedList, optionOf } from './act/list';
import { checkPoint, meant, nativeDragBegan, prepareClick, prepareDrop, prepareHover, toggleToClick, watchForDrag, type Prepared } from './act/pointer';
import { elementFor, Refusal } from './act/refusal';
import { scroll, type Direction, type Scrolled } from './act/scroll';
import { drawRefs, frameForPicture, maskSecrets, unstage } from './act/stage';
import { nextStep } from './act/stepper';
import { begin, end, inputDelivered, listenForInput, refreshMarks, settle } from './action';
import { Mark } from './channel';
import { describeDisplay, timeFrames } from './frame-rate';
import { fillPassword, fillUsername, findLogin } from './login/fill';
import { isPastLogin, watchLogins } from './login/watch';
import { watchSheets } from './see/arriving';
import { learnSheet } from './see/hover';
import { locate, type Located, type Wanted } from './see/locate';
import { noteMark } from './see/marks';
import { outlinesOf, viewportSize } from './see/outlines';
import { nextChange, read, showsText, type Part } from './see/read';
import { noteUsed } from './see/refs';
import { rememberPasswordFields, secretValues } from './see/secrets';
import { view, type View, type ViewRequest } from './see/view';
import { isDisabled } from './state';
import { rootOf } from './tree';

/** Begins an action on the element numbered `id`. */
function use(id: number): Element {
  begin();
  const element = elementFor(id);
  noteUsed(id);
  return element;
}

const FILE_INPUT = 'input[type=file]';

const calls = {
  begin, end, inputDelivered, settle, secretValues,
  bindFrame, outOfFrame, aimThroughFrame,
  checkPoint, watchForDrag, nativeDragBegan,
  beforeSubmit, fillDirectly, focusBox, needsRetyping, focusIsSecret, pasteFill, caretToEnd, nextStep,
  findLogin, fillUsername, fillPassword, isPastLogin,
  drawRefs, maskSecrets, unstage, nextChange,
  timeFrames, describeDisplay,
  outlinesOf, viewportSize, learnSheet,
  ping: (): void => {},
  progress: (): [boolean, number] => [document.readyState !== 'loading', document.getElementsByTagName('*').length],
  noteHandler: (node: Node): void => noteMark(node, Mark.Handler),
  noteRootOf: (node: Node): void => noteMark(rootOf(node), Mark.ShadowRoot),
  isOnShow: (id: number): boolean => isOnShow(elementFor(id)),
  heading: (): [string, string[]] => [document.title, secretValues()],
  afterNextFrame: (): Promise<void> => new Promise((done: () => void): void => {
    requestAnimationFrame((): void => void requestAnimationFrame((): void => done()));
    // Hidden documents render no frames.
    AbortSignal.timeout(100).onabort = (): void => done();
  }),
  /** Editors learn of a new selection from an event in a later task. */
  afterSelectionChange: (): Promise<void> => new Promise((done: () => void): void => void setTimeout(done)),
  view(request: ViewRequest): View {
    if (request.within !== undefined) elementFor(request.within);
    refreshMarks();
    return view(request);
  },
  locate(wanted: Wanted, max: number): Located {
    refreshMarks();
    return locate(wanted, max);
  },
  read(id: number | null, markdown: boolean, max: number): [Part[], string[]] {
    refreshMarks();
    return [read(id === null ? document.documentElement : elementFor(id), markdown, max), secretValues()];
  },
  showsText(text: string): boolean {
    refreshMarks();
    return showsText(text);
  },
  prepareClick: (id: number, max: number): Prepared => prepareClick(use(id), max),
  prepareHover: (id: number, max: number): Prepared => prepareHover(use(id), max),
  prepareGrab: (id: number, max: number): Prepared => prepareHover(elementFor(id), max),
  prepareDrop: (id: number): Prepared => prepareDrop(elementFor(id)),
  clickDirectly: (id: number): void => (elementFor(id) as HTMLElement).click(),
  prepareFill: (id: number, text: string, max: number): FillPlan => prepareFill(use(id), text, max),
  toggleToClick: (id: number, wanted: boolean): number | undefined => toggleToClick(elementFor(id), wanted),
  /** Returns false for a list that the page draws itself. */
  prepareChoice(id: number, wanted: string[], max: number): boolean {
    const select = meant(use(id), 'select:not([aria-hidden=true])');
    if (select instanceof HTMLSelectElement) prepareChoice(select, wanted, max);
    return !!select;
  },
  isClosedList: (id: number): boolean => isClosedList(elementFor(id)),
  optionOf: (id: number, label: string, max: number): number | undefined => optionOf(elementFor(id), label, max),
  /** Returns false for a button that opens a file chooser by script. */
  prepareUpload(id: number, files: number): boolean {
    const input = meant(elementFor(id), FILE_INPUT) as HTMLInputElement | undefined;
    if (input && isDisabled(input)) throw new Refusal('disabled');
    if (input && files > 1 && !input.multiple) throw new Refusal('invalid', 'takes one file');
    return !!input;
  },
  fileInput: (id: number): Element | undefined => meant(elementFor(id), FILE_INPUT),
  scroll(id: number | null, direction: Direction | null): Scrolled {
    begin();
    return scroll(id === null ? undefined : elementFor(id), direction ?? undefined);
  },
  frameForPicture: (id: number, max: number): unknown => frameForPicture(elementFor(id), max),
};

function failed(thrown: unknown): string {
  if (thrown instanceof Refusal) return JSON.stringify({ refused: thrown });
  throw thrown;
}

/** Answers in JSON text, which crosses to Rust much faster than an object graph. Elements stay handles. */
function call(name: keyof typeof calls, ...args: unknown[]): unknown {
  const succeeded = (result: unknown): unknown => (result instanceof Element ? result : JSON.stringify({ ok: result ?? null }));
  try {
    const result = (calls[name] as (...given: unknown[]) => unknown)(...args);
    return result instanceof Promise ? result.then(succeeded, failed) : succeeded(result);
  } catch (thrown) {
    return failed(thrown);
  }
}

guardClicks();
listenForInput();
rememberPasswordFields();
watchLogins();
watchSheets();
Object.assign(globalThis, { call });
