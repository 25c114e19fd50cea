// A page as data, and as the text a model reads. No imports and no DOM, so it runs anywhere.

/** Something on the page that can be acted on or that gives it structure. */
export interface PageElement {
  /** Names this element, and no other, in later calls: `e12`. */
  ref: string;
  /** Its ARIA role, such as `button`, `link` or `textbox`. */
  role: string;
  /** Its accessible name, or a guess at one. May be empty. */
  name: string;
  /** What a field holds. Secret fields show only `filled` or `empty`. */
  value?: string | undefined;
  /** Such as `disabled`, `required`, `expanded` or `focused`. */
  states?: string[] | undefined;
  /** Nearby text that tells it from elements of the same role and name. */
  context?: string | undefined;
  /** The size of a canvas or image, in CSS pixels. A listing made elsewhere may spell it out. */
  size?: [width: number, height: number] | string | undefined;
  /** The first choices of a `select`, then a count of the rest. */
  options?: string[] | undefined;
  /** The placeholder of an empty field, if it shows how to write the value. */
  placeholder?: string | undefined;
  /** Where a link leads. It is rendered only on request. */
  href?: string | undefined;
}

/** A piece of a line: the page's own text, or one of `elements`. */
export type PagePart =
  | string
  | {
      ref: string;
      /** The rest of the line says its name. */
      bare?: boolean;
      /** Every row reveals such a control on hover, so it is named once, in the page's `onHover`. */
      onHover?: boolean;
    };

/** A page at one moment. */
export interface PageState {
  /** Its address. */
  url: string;
  /** Its title. May be empty. */
  title: string;
  /** The HTTP status of its document, unless that is a success. */
  status?: number | undefined;
  /** The id of its tab, for `tab(id)` and the `tab` option. */
  tab?: string | undefined;
  /** The listed elements, in document order. */
  elements: PageElement[];
  /** The page's text among its elements, in reading order. A row, card or list item is one line. */
  lines?: PagePart[][] | undefined;
  /** The names of the controls that each row reveals on hover. */
  onHover?: string[] | undefined;
  /** A dialog is in front, and the page behind it is not shown. */
  modal?: boolean | undefined;
  /** This is the part of the page that `find`, `within` or `offset` asked for. */
  filtered?: boolean | undefined;
  /** The page has more text than is shown. */
  moreText?: boolean | undefined;
  /** The first headings of what is not shown below. */
  headingsBelow?: string[] | undefined;
  /** The page has more elements than are listed. */
  truncated?: boolean | undefined;
  /** How many unlisted elements come before and after the listed ones. */
  omitted?: { above: number; below: number } | undefined;
  /** Text that appeared because of the action: alerts, validation errors, toasts. */
  messages?: string[] | undefined;
  /** What else happened: a download, a new tab, a refused request. */
  events?: string[] | undefined;
  /** A JavaScript dialog that blocks the page until it is answered. */
  dialog?: { type: 'confirm' | 'prompt' | 'beforeunload' | 'auth'; message: string; defaultValue?: string } | undefined;
  /** Work that the action caused and that had not ended when the wait did. */
  pending?: string[] | undefined;
}

/** What the snapshot script gives back. It comes from a page, so any part may be missing. */
export interface RawSnapshot {
  /** The page's address. */
  url?: string | undefined;
  /** The page's title. */
  title?: string | undefined;
  /** The elements that the script listed. */
  elements?: readonly Partial<PageElement>[] | undefined;
  /** The script left some elements out. */
  truncated?: boolean | undefined;
  /** How many it left out, before and after those it listed. */
  omitted?: { above: number; below: number } | undefined;
}

/** The most elements that the snapshot script lists. */
export const MAX_ELEMENTS = 150;

const text = (value: unknown): string => (typeof value === 'string' ? value : '');
const list = <T>(value: readonly T[] | undefined): readonly T[] => (Array.isArray(value) ? value : []);
const count = (value: unknown): number => (Number.isInteger(value) ? Math.max(value as number, 0) : 0);

// Page text reaches the output only through these three, so it cannot start a line or close a quote.
const flat = (value: unknown): string => text(value).replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
const quoted = (value: unknown): string => flat(JSON.stringify(text(value)));
const word = (value: unknown): string => text(value).replace(/[^\w-]/g, '');

function renderElement(element: PageElement, bare?: boolean, withHref?: boolean): string {
  const { ref, role, name, value, states, size, options, placeholder, href } = element;
  let line = `[${word(ref)}] ${word(role)}`;
  if (name && !bare) line += ` ${quoted(name)}`;
  if (value !== undefined) line += ` = ${quoted(value)}`;
  if (list(states).length) line += ` (${list(states).map(word).join(', ')})`;
  if (size)
    line += ` ${
      text(size).replace(/[^\d×x]/g, '') ||
      list(size as number[])
        .map(Math.round)
        .join('x')
    }`;
  if (list(options).length) line += ` options: ${list(options).map(quoted).join(', ')}`;
  if (placeholder) line += ` like ${quoted(placeholder)}`;
  return withHref && href ? `${line} to ${quoted(href)}` : line;
}

/** One rendered line. */
interface Line {
  text: string;
  refs: string[];
  /** Its text and names, without refs, values and states. */
  words: string[];
}

/** A page with no `lines` gives one line for each element. Text that is among the `told` is not said again. */
function linesOf({ lines, elements }: PageState, told: readonly string[] = [], withHref?: boolean): Line[] {
  const byRef = new Map(elements.map((element) => [element.ref, element]));
  const all = (lines ?? elements.map(({ ref }): PagePart[] => [{ ref }])).map((parts): Line => {
    const line: Line = { text: '', refs: [], words: [] };
    for (const part of parts) {
      if (typeof part === 'string') {
        if (!told.includes(part)) line.text += ` ${quoted(part)}`;
        line.words.push(part);
        continue;
      }
      const element = !part.onHover && byRef.get(part.ref);
      if (!element) continue;
      line.text += ` ${renderElement(element, part.bare, withHref)}`;
      if (element.context && !lines) line.text += ` in ${quoted(element.context)}`;
      line.refs.push(element.ref);
      if (element.name && !part.bare) line.words.push(element.name);
    }
    line.text = line.text.slice(1);
    return line;
  });
  return all.filter(textOf);
}

const textOf = (line: Line): string => line.text;

// The address has a line to itself, so it must not be able to look like any other line.
const renderHeading = ({ title, url, status }: PageState): string[] => [
  `Page: ${flat(title).trim() || '(untitled)'}`,
  flat(url).replace(/^\[|[\s"]/g, encodeURIComponent),
  ...(count(status) ? [`HTTP status ${status}.`] : []),
];

function renderNotices({ dialog, messages, events, pending }: PageState): string[] {
  const lines = [
    ...list(messages).map((message) => `Message: ${quoted(message)}`),
    ...list(events).map((event) => `Event: ${flat(event)}`),
  ];
  if (list(pending).length) lines.push(`Still pending: ${flat(list(pending).join(', '))}. Wait or look again.`);
  if (dialog) {
    const preset = dialog.defaultValue ? ` = ${quoted(dialog.defaultValue)}` : '';
    lines.push(
      `Dialog (${word(dialog.type)}): ${quoted(dialog.message)}${preset}. Answer it first: accept or dismiss.`,
    );
  }
  return lines;
}

const MODAL = 'In a dialog, in front of the page:';

const renderHover = ({ onHover }: PageState): string =>
  list(onHover).length ? `Each row also has, on hover: ${list(onHover).map(quoted).join(', ')}.` : '';

function renderOmitted({ omitted, moreText, headingsBelow }: PageState, truncated?: boolean): string {
  const [above, below] = [count(omitted?.above), count(omitted?.below)];
  const counts = [above && `${above} above`, below && `${below} below`]
    .filter(Boolean)
    .join(' and ')
    .replace(' ', (above || below) === 1 ? ' element ' : ' elements ');
  const under = list(headingsBelow).length ? `, with ${list(headingsBelow).map(quoted).join(', ')}` : '';
  if (counts || moreText) return `Not shown: ${counts || 'more text'}${under}. Scroll, or read the page.`;
  return truncated ? `More elements exist; only the first ${MAX_ELEMENTS} are listed.` : '';
}

/** How to render. */
export interface RenderOptions {
  /** Also give the address of each link. */
  href?: boolean | undefined;
}

/** The page as text: its title and address, what just happened, then its text and elements in reading order. */
export function renderPage(
  page: PageState,
  truncated: boolean | undefined = page.truncated,
  options?: RenderOptions,
): string {
  const lines = [
    ...linesOf(page, list(page.messages), options?.href).map(textOf),
    renderHover(page),
    renderOmitted(page, truncated),
  ].filter(Boolean);
  if (page.modal) lines.unshift(MODAL);
  if (!lines.length && !page.dialog && !list(page.pending).length && !page.lines?.length) {
    lines.push(
      page.filtered ? 'Nothing matches.' : 'Nothing on this page can be clicked or typed into; read its text instead.',
    );
  }
  return [...renderHeading(page), ...renderNotices(page), '', ...lines].join('\n').trimEnd();
}

/** Where a dialog is in front, also the page that was last seen behind it. */
export type SeenPage = PageState & { behind?: PageState | undefined };

/** What a reader has seen once it is shown `page`, having seen `before`: the `before` for the next `renderChanges`. */
export function rememberPage(before: SeenPage | undefined, page: PageState): SeenPage {
  if (before?.modal && page.filtered && !page.modal && !page.dialog) return before.behind ?? page;
  // Other than that a modal has closed, a part says nothing about the rest. What is behind a dialog has not gone.
  if (before && (page.filtered || page.dialog)) return before;
  return page.modal ? { ...page, behind: before?.modal ? before.behind : before } : page;
}

const MOST_NAMED_AS_GONE = 3;
const LONGEST_GONE = 40;

const unfocused = (text: string): string => text.replace(/ \(focused\)|, focused(?=\))/, '');
const titleOf = ({ words }: Line): string => words.find((each) => /\p{L}{2}/u.test(each))?.split(' | ')[0] ?? '';

/** `e4, e5, e6` as `e4-e6`. */
function renderRefs(refs: string[]): string {
  const follows = (at: number): boolean => refIndex(refs[at] ?? '') === refIndex(refs[at - 1] ?? '') + 1 && at > 0;
  return refs
    .map((ref, at) => (follows(at) ? (follows(at + 1) ? '' : `-${word(ref)}`) : `, ${word(ref)}`))
    .join('')
    .slice(2);
}

const isHoverControl = ({ name }: PageElement, { onHover }: PageState): boolean => list(onHover).includes(name);

/** Tells the lines of `after` that a reader of `before` knows from those that it does not. */
function matchLines(before: PageState, after: PageState): { old: Line[]; lines: Line[]; was: (number | undefined)[] } {
  const [old, lines] = [linesOf(before), linesOf(after)];
  const unmatched = new Map<string, number[]>();
  // A row that has only lost the controls which the pointer revealed has not changed.
  const atRest = linesOf({
    ...before,
    elements: before.elements.filter((each) => !isHoverControl(each, after)),
  });
  old.forEach((line, at) => {
    const resting = atRest.length === old.length ? atRest[at].text : line.text;
    for (const key of new Set([line.text, resting].map(unfocused)))
      unmatched.set(key, [...(unmatched.get(key) ?? []), at]);
  });
  return { old, lines, was: lines.map(({ text }) => unmatched.get(unfocused(text))?.shift()) };
}

function renderDifferences(before: PageState, after: PageState): string[] {
  const { old, lines, was } = matchLines(before, after);
  const kept = new Set(was);
  const gone = old.filter((_, at) => !kept.has(at));
  const [oldRefs, goneTitles] = [new Set(gone.flatMap(({ refs }) => refs)), new Set(gone.map(titleOf).filter(Boolean))];
  const matched = was.filter((at) => at !== undefined);
  const sorted = matched.toSorted((a, b) => a - b);
  const moved = matched.filter((at, place) => at !== sorted[place]);
  const [firstMoved, lastMoved] =
    moved.length && after.lines ? [was.indexOf(moved[0]), was.indexOf(moved.at(-1))] : [-1, -1];

  const sections = new Map<string, string[]>(['Added:', 'Changed:', 'In a new order:'].map((title) => [title, []]));
  const unsaid = (line: Line): string =>
    list(after.messages)
      .reduce((text, message) => text.replace(quoted(message), ''), line.text)
      .trim();
  lines.forEach((line, at) => {
    const isKnown = line.refs.some((ref) => oldRefs.has(ref)) || (!!after.lines && goneTitles.has(titleOf(line)));
    const section =
      at >= firstMoved && at <= lastMoved
        ? 'In a new order:'
        : was[at] === undefined && (isKnown ? 'Changed:' : 'Added:');
    const news = section && unsaid(line);
    if (news) sections.get(section)!.push(news);
  });
  const differences = [...sections].flatMap(([title, texts]) => (texts.length ? [title, ...texts] : []));

  const [listed, titles] = [new Set(after.elements.map(({ ref }) => ref)), new Set(lines.map(titleOf))];
  const revealed = new Set(before.elements.filter((each) => isHoverControl(each, after)).map(({ ref }) => ref));
  const refs = [...oldRefs].filter((ref) => !listed.has(ref) && !revealed.has(ref));
  const isRewritten = lines.some((line, at) => was[at] === undefined && !line.refs.length);
  const lost = gone.filter(
    (line) =>
      (line.refs.length ? !line.refs.some((ref) => listed.has(ref)) : !isRewritten) && !titles.has(titleOf(line)),
  );
  const names =
    after.lines && lost.length <= MOST_NAMED_AS_GONE
      ? lost.map((line) => quoted(titleOf(line).slice(0, LONGEST_GONE)))
      : [];
  const removed =
    [renderRefs(refs), ...names.filter((name) => name !== '""')].filter(Boolean).join(', ') ||
    (lost.length ? `${lost.length} lines of text` : '');
  // When the list is partial, an element that left it may only have scrolled away.
  if (removed) differences.push(`${after.truncated || after.omitted ? 'No longer listed' : 'Removed'}: ${removed}`);
  if (renderHover(after) !== renderHover(before) && sections.get('Added:')!.length)
    differences.push(renderHover(after));
  const omitted = renderOmitted(after, after.truncated);
  if (differences.length && omitted !== renderOmitted(before, before.truncated)) differences.push(omitted);
  return differences.filter(Boolean);
}

/** A line that has not changed otherwise need not be said again for the focus. */
function renderFocus(before: PageState, after: PageState, said: string[]): string[] {
  const focused = ({ elements }: PageState): PageElement | undefined =>
    elements.find(({ states }) => list(states).includes('focused'));
  const now = focused(after);
  const isNews = now && now.ref !== focused(before)?.ref && !said.some((line) => line.includes(`[${now.ref}] `));
  return isNews ? [`Focused: ${word(now.ref)}`] : [];
}

/**
 * What a reader of `before` does not know of `after`, by content, with the messages, events, dialog and pending
 * work of `after`. Gives the whole of `after` when that is shorter.
 */
export function renderChanges(before: SeenPage, after: PageState): string {
  const heading = renderHeading(after).join('\n');
  const moved = renderHeading(before).join('\n') !== heading;
  const isSameDocument = text(before.url).split('#')[0] === text(after.url).split('#')[0];
  const closed = before.modal && !after.modal && !after.dialog && isSameDocument;
  const known = (closed && before.behind) || before;
  let differences: string[];
  // A dialog hides the elements behind it; they have not gone.
  if (after.dialog) differences = linesOf(after).map(textOf);
  else if (after.modal && !before.modal) differences = renderPage(after).split('\n\n').slice(1);
  else differences = [...(closed ? ['The dialog closed.'] : []), ...renderDifferences(known, after)];
  const lines = [...(moved ? [heading] : []), ...renderNotices(after), ...differences];
  if (!closed && !after.dialog) lines.push(...renderFocus(known, after, differences));
  if (!moved && !differences.length && !after.dialog && !list(after.messages).length)
    return [...lines, 'No change in what is shown.'].join('\n');
  const changes = lines.join('\n');
  const whole = renderPage(after);
  return whole.length < changes.length ? whole : changes;
}

/** The number in a ref (`e12` gives 12), or -1 if `ref` is not one. Space around it is ignored. */
export function refIndex(ref: string): number {
  return Number(/^e(\d{1,15})$/.exec(text(ref).trim())?.[1] ?? -1);
}

/** Makes a `PageState` of whatever the snapshot script gave back, with at most `MAX_ELEMENTS` elements besides pictures. */
export function toPageState(raw: RawSnapshot): PageState {
  const found = list(raw?.elements).filter((element) => text(element?.ref));
  const kept = found.filter(({ size }, at) => at < MAX_ELEMENTS || (size && at < 2 * MAX_ELEMENTS));
  const excess = found.length - kept.length;
  const page: PageState = {
    url: text(raw?.url),
    title: text(raw?.title),
    elements: kept.map(
      (element) => ({ ...element, role: text(element.role), name: text(element.name) }) as PageElement,
    ),
  };
  if (excess || raw?.truncated) page.truncated = true;
  if (raw?.omitted) page.omitted = { above: count(raw.omitted.above), below: count(raw.omitted.below) + excess };
  return page;
}
