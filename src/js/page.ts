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
  value?: string;
  /** Such as `disabled`, `required`, `expanded` or `focused`. */
  states?: string[];
  /** Nearby text that tells it from elements of the same role and name. */
  context?: string;
  /** The size of a canvas or image, in CSS pixels. */
  size?: [width: number, height: number];
  /** The first choices of a `select`, then a count of the rest. */
  options?: string[];
}

/** A page at one moment. */
export interface PageState {
  /** Its address. */
  url: string;
  /** Its title. May be empty. */
  title: string;
  /** Its HTTP status, unless that is a success. */
  status?: number;
  /** The id of its tab, for `tab(id)` and the `tab` option. */
  tab?: string;
  /** The listed elements, in document order. */
  elements: PageElement[];
  /** The page has more elements than are listed. */
  truncated?: boolean;
  /** How many unlisted elements come before and after the listed ones. */
  omitted?: { above: number; below: number };
  /** Text that appeared because of the action: alerts, validation errors, toasts. */
  messages?: string[];
  /** What else happened: a download, a new tab, a refused request. */
  events?: string[];
  /** A dialog that blocks the page until it is answered. */
  dialog?: { type: 'confirm' | 'prompt' | 'beforeunload' | 'auth'; message: string; defaultValue?: string };
  /** Work that the action caused and that had not ended when the wait did. */
  pending?: string[];
}

/** What the snapshot script gives back. It comes from a page, so any part may be missing. */
export interface RawSnapshot {
  /** The page's address. */
  url?: string;
  /** The page's title. */
  title?: string;
  /** The elements that the script listed. */
  elements?: readonly Partial<PageElement>[];
  /** The script left some elements out. */
  truncated?: boolean;
  /** How many it left out, before and after those it listed. */
  omitted?: { above: number; below: number };
}

/** The most elements that a snapshot lists by default. */
export const MAX_ELEMENTS = 150;

const text = (value: unknown): string => (typeof value === 'string' ? value : '');
const list = <T>(value: readonly T[] | undefined): readonly T[] => (Array.isArray(value) ? value : []);
const count = (value: unknown): number => (Number.isInteger(value) ? Math.max(value as number, 0) : 0);

// Page text reaches the output only through these three, so it cannot start a line or close a quote.
const flat = (value: unknown): string => text(value).replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
const quoted = (value: unknown): string => flat(JSON.stringify(text(value)));
const word = (value: unknown): string => text(value).replace(/[^\w-]/g, '');

function renderElement({ ref, role, name, value, states, context, size, options }: PageElement): string {
  let line = `[${word(ref)}] ${word(role)}`;
  if (name) line += ` ${quoted(name)}`;
  if (value !== undefined) line += ` = ${quoted(value)}`;
  if (list(states).length) line += ` (${list(states).map(word).join(', ')})`;
  if (size) line += ` ${list(size).map(Math.round).join('x')}`;
  if (list(options).length) line += ` options: ${list(options).map(quoted).join(', ')}`;
  return context ? `${line} in ${quoted(context)}` : line;
}

const renderTitle = (page: PageState): string => `Page: ${flat(page.title).trim() || '(untitled)'}`;

// The address has a line to itself, so it must not be able to look like any other line.
const renderUrl = (page: PageState): string => flat(page.url).replace(/^\[|[\s"]/g, encodeURIComponent);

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

function renderOmitted({ omitted }: PageState, truncated?: boolean): string {
  const [above, below] = [count(omitted?.above), count(omitted?.below)];
  const reach = 'Use find, within, offset or scroll.';
  if (above + below) return `Not listed: ${above} above, ${below} below. ${reach}`;
  return truncated ? `More elements exist; only the first ${MAX_ELEMENTS} are listed. ${reach}` : '';
}

/** The page as text: its title and address, what just happened, then one line for each element. */
export function renderPage(page: PageState, truncated: boolean | undefined = page.truncated): string {
  const lines = page.elements.map(renderElement);
  const omitted = renderOmitted(page, truncated);
  if (omitted) lines.push(omitted);
  if (!lines.length && !page.dialog && !list(page.pending).length) {
    lines.push('Nothing on this page can be clicked or typed into. Read its text instead.');
  }
  return [renderTitle(page), renderUrl(page), ...renderNotices(page), '', ...lines].join('\n').trimEnd();
}

function renderDifferences(before: PageState, after: PageState): string[] {
  const old = new Map(before.elements.map((element) => [element.ref, renderElement(element)]));
  const added: string[] = [];
  const changed: string[] = [];
  for (const element of after.elements) {
    const line = renderElement(element);
    if (old.get(element.ref) !== line) (old.has(element.ref) ? changed : added).push(line);
    old.delete(element.ref);
  }
  const omitted = renderOmitted(after, after.truncated);
  const lines: string[] = [];
  if (added.length) lines.push('Added:', ...added);
  if (changed.length) lines.push('Changed:', ...changed);
  // When the list is partial, an element that left it may only have scrolled away.
  if (old.size) lines.push(`${omitted ? 'No longer listed' : 'Removed'}: ${[...old.keys()].map(word).join(', ')}`);
  if (omitted && omitted !== renderOmitted(before, before.truncated)) lines.push(omitted);
  return lines;
}

/**
 * What differs between two states of a page, by ref, with the messages, events, dialog and pending
 * work of `after`. Gives the whole of `after` when that is shorter.
 */
export function renderChanges(before: PageState, after: PageState): string {
  const moved = before.url !== after.url || before.title !== after.title;
  // A dialog hides the elements behind it; they have not gone.
  const differences = after.dialog ? after.elements.map(renderElement) : renderDifferences(before, after);
  const lines = [...(moved ? [renderTitle(after), renderUrl(after)] : []), ...renderNotices(after), ...differences];
  if (!moved && !differences.length && !after.dialog) return [...lines, 'No change in the listed elements.'].join('\n');
  const changes = lines.join('\n');
  const whole = renderPage(after);
  return whole.length < changes.length ? whole : changes;
}

/** The number in a ref (`e12` gives 12), or -1 if `ref` is not one. Space around it is ignored. */
export function refIndex(ref: string): number {
  return Number(/^e(\d{1,15})$/.exec(text(ref).trim())?.[1] ?? -1);
}

/** Makes a `PageState` of whatever the snapshot script gave back, with at most `MAX_ELEMENTS` elements. */
export function toPageState(raw: RawSnapshot): PageState {
  const found = list(raw?.elements).filter((element) => text(element?.ref));
  const excess = count(found.length - MAX_ELEMENTS);
  const page: PageState = {
    url: text(raw?.url),
    title: text(raw?.title),
    elements: found
      .slice(0, MAX_ELEMENTS)
      .map((element) => ({ ...element, role: text(element.role), name: text(element.name) }) as PageElement),
  };
  if (excess || raw?.truncated) page.truncated = true;
  if (raw?.omitted) page.omitted = { above: count(raw.omitted.above), below: count(raw.omitted.below) + excess };
  return page;
}
