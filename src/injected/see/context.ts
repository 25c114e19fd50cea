// Tells twins apart: which row's "Delete" this is.

import { isRendered } from '../dom/geometry';
import { edition, Memo } from '../dom/memo';
import { attribute, flatContains, flatParent, matches, parentNode, shadowOf, textContent } from '../dom/tree';
import { piecesOf } from './pieces';

export interface Named {
  element: Element;
  role: string;
  name: string;
  context?: string;
  /** The name is a guess from nearby. */ guessed?: boolean;
}

const ROWS = 'tr,li,article,fieldset,[role=row],[role=listitem]';
const ENOUGH = 48;

const contexts = new Memo<{ stamp: string; context?: string }>();

function summary(pieces: string[], max: number): string {
  let text = '';
  for (const piece of pieces) {
    if (!/[\p{L}\p{N}]/u.test(piece)) continue;
    text +=
      (text === '' ? '' : ', ') +
      piece
        .slice(0, 4 * max)
        .replace(/\s+/g, ' ')
        .replace(/ ?:$/, '');
    if (text.length >= ENOUGH) break;
  }
  return text.slice(0, max + 1);
}

function textBefore(element: Element, skip: (element: Element) => boolean): string[] {
  let steps = 6;
  for (let node: Node | null = element; node && steps > 0; steps--) {
    const before: Node | null = Reflect.get(Node.prototype, 'previousSibling', node);
    const pieces = before ? piecesOf(before, 3, skip) : [];
    if (pieces.length > 0) return pieces;
    node = before ?? parentNode(node);
  }
  return [];
}

function contextOf(element: Element, shared: Set<Element>, skip: (element: Element) => boolean): string[] {
  let region = element;
  for (let outer = flatParent(element); outer && !shared.has(outer); outer = flatParent(outer)) {
    region = outer;
    // A component's own label, or a group's legend, says it all.
    const caption =
      shadowOf(outer)?.querySelector('label') ??
      (outer instanceof HTMLFieldSetElement ? Element.prototype.querySelector.call(outer, ':scope > legend') : null);
    if (caption && !flatContains(caption, element) && textContent(caption).trim() !== '')
      return [textContent(caption).trim()];
    const inRow = matches(outer, ROWS) ? piecesOf(outer, 4, skip) : [];
    if (inRow.length > 0) return inRow;
  }
  const label =
    region === element
      ? null
      : (attribute(region, 'aria-label') ?? region.querySelector?.('h1,h2,h3,h4,h5,h6,legend,caption'));
  const pieces = label ? [typeof label === 'string' ? label : textContent(label).trim()] : piecesOf(region, 4, skip);
  return pieces.length > 0 && pieces[0] !== '' ? pieces : textBefore(region, skip);
}

const isOtherChoice = (element: Element): boolean =>
  element instanceof HTMLLabelElement && (element.control as HTMLInputElement | null)?.type === 'radio';
const isGutter = (element: Element): boolean =>
  attribute(element, 'aria-hidden') === 'true' && !/\p{L}/u.test(textContent(element));

/** Links that lead to one place need no telling apart. */
function interchangeable(twins: Named[]): boolean {
  const address = attribute(twins[0].element, 'href');
  return (
    !!address &&
    address.length > 1 &&
    !address.startsWith('javascript:') &&
    twins.every(({ element }: Named): boolean => attribute(element, 'href') === address)
  );
}

export function addContexts(all: Named[], max: number): void {
  const groups = [...Map.groupBy(all, ({ role, name }: Named): string => `${role} ${name}`).values()].filter(
    (twins: Named[]): boolean => twins.length > 1 && !interchangeable(twins),
  );
  const everyTwin = new Set(
    groups.flatMap((twins: Named[]): Element[] =>
      twins
        .filter(({ role }: Named): boolean => role === 'button' || role === 'link')
        .map(({ element }: Named): Element => element),
    ),
  );
  for (const twins of groups) {
    const stamp = `${edition} ${twins.length} ${max}`;
    if (twins.every(({ element }: Named): boolean => contexts.facts.get(element)?.stamp === stamp)) {
      for (const twin of twins) twin.context = contexts.facts.get(twin.element)!.context;
      continue;
    }
    const seen = new Set<Element>();
    const shared = new Set<Element>();
    for (const { element } of twins) {
      for (let each = flatParent(element); each && !shared.has(each); each = flatParent(each))
        (seen.has(each) ? shared : seen).add(each);
    }
    for (const twin of twins) {
      const skip = (each: Element): boolean =>
        each === twin.element ||
        everyTwin.has(each) ||
        isOtherChoice(each) ||
        isGutter(each) ||
        (!isRendered(each) && getComputedStyle(each).display !== 'contents');
      twin.context =
        summary(
          contextOf(twin.element, shared, skip).filter((piece: string): boolean => piece !== twin.name),
          max,
        ) || undefined;
      contexts.facts.set(twin.element, { stamp, context: twin.context });
    }
  }
}
