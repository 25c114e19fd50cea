// Whether an element with a handler or a pointer cursor is itself the thing to click, judged
// once its contents are known.

import { areaOf, isPainted, isTiny, viewport, type Box } from '../dom/geometry';
import { hasHandler } from '../dom/marks';
import {
  attribute,
  firstElement,
  matches,
  nextElement,
  previousElement,
  rootOf,
  tagOf,
  textContent,
} from '../dom/tree';
import { HEADINGS } from './kinds';
import { isBlock, type Block, type Candidate } from './outline';
import { rankOf } from './scope';

export interface Suspect {
  candidate: Candidate;
  /** Where it belongs among the candidates; those from here on are inside it. */
  index: number;
  handler: boolean;
  pointer: boolean;
  /** It is listed already, as something that scrolls. */
  isPane: boolean;
}

const MOST_CONTROLS_IN_A_CARD = 12;
/** The share of a wrapper that its one control has to fill for the two to be the same thing. */
const FILLED = 0.7;
const FIELDS =
  'input,select,textarea,fieldset,[role=combobox],[role=radiogroup],[role=group],[role=textbox],[role=slider]';
const LIST_TAGS = new Set(['ul', 'ol', 'tbody', 'menu']);
const SHAPE_TAGS = new Set(['svg', 'g']);

const letters = (element: Element): number => textContent(element).replace(/[\s\p{P}\p{Cf}]+/gu, '').length;
const isHeading = ({ element }: Candidate): boolean => matches(element, HEADINGS);
const hasOwnText = (element: Element, inner: Candidate[]): boolean =>
  letters(element) >
  inner.reduce((sum: number, each: Candidate): number => sum + (isHeading(each) ? 0 : letters(each.element)), 0);
const alike = (a: Element, b: Element | null): b is Element =>
  !!b && tagOf(a) === tagOf(b) && a.classList[0] === b.classList[0];

/** The items of a list whose one handler serves them all. */
function itemsOf(element: Element): Element[] | undefined {
  const list = tagOf(element) === 'table' ? (element as HTMLTableElement).tBodies[0] : element;
  if (!list || SHAPE_TAGS.has(tagOf(list))) return undefined;
  const items: Element[] = [];
  for (let item = firstElement(list); item; item = nextElement(item)) items.push(item);
  if (LIST_TAGS.has(tagOf(list))) return items;
  return items.length >= 3 &&
    items.every((item: Element): boolean => alike(items[0], item)) &&
    tagOf(items[0]) === 'div' &&
    items[0].className !== ''
    ? items
    : undefined;
}

const blocksOf = (items: Set<Element>, list: Block): Block[] =>
  list.kids
    .filter(isBlock)
    .flatMap((kid: Block): Block[] =>
      items.has(kid.element) ? [kid] : tagOf(kid.element) === 'tbody' ? blocksOf(items, kid) : [],
    );

function listItems(items: Element[], { candidate, index }: Suspect, found: Candidate[]): void {
  const inner = found.splice(index);
  let next = 0;
  for (const block of blocksOf(new Set(items), candidate.block)) {
    const item = block.element;
    // What lies between two items, such as a table's headings, belongs to neither.
    while (
      next < inner.length &&
      inner[next].element.compareDocumentPosition(item) === Node.DOCUMENT_POSITION_FOLLOWING
    )
      found.push(inner[next++]);
    const start = next;
    while (next < inner.length && item.contains(inner[next].element)) next++;
    const own = inner.slice(start, next);
    const { box } = block;
    const worthListing =
      own[0]?.element !== item &&
      own.length <= MOST_CONTROLS_IN_A_CARD &&
      hasOwnText(item, own) &&
      !isTiny(box) &&
      isPainted(item);
    if (worthListing) found.push({ ...candidate, element: item, box, rank: rankOf(box, candidate.scope), block });
    for (const each of own) found.push(each);
  }
  for (const each of inner.slice(next)) found.push(each);
}

/** A label that passes its click on to a control which the page draws itself. */
const labelsAnother = (element: Element): boolean =>
  matches(element, 'label[id],[id$=label i]') &&
  !!rootOf(element).querySelector(`:is(${FIELDS})[aria-labelledby~="${CSS.escape(attribute(element, 'id')!)}"]`);

function merelyWraps(box: Box, inner: Candidate[]): boolean {
  if (
    inner.length > 1 &&
    inner.every(({ element }: Candidate): boolean => matches(element, 'input[type=radio],[role=radio]'))
  )
    return true;
  return inner.some(
    (each: Candidate): boolean =>
      !each.onHover &&
      areaOf(each.box) >= FILLED * areaOf(box) &&
      matches(each.element, 'a,button,input,select,textarea,[role=button],[role=combobox]'),
  );
}

function isTarget({ candidate: { element, box }, handler, pointer }: Suspect, inner: Candidate[]): boolean {
  if (element instanceof HTMLLabelElement && element.control && !handler) return false;
  if (areaOf(box) > 0.6 * areaOf(viewport()) || labelsAnother(element) || merelyWraps(box, inner)) return false;
  // An icon that lets the pointer through is a drawing on what lies beneath.
  if (inner.length === 0) return letters(element) > 0 || getComputedStyle(element).pointerEvents !== 'none';
  if (
    inner.length > MOST_CONTROLS_IN_A_CARD ||
    !hasOwnText(element, inner) ||
    (element instanceof HTMLLabelElement && element.control)
  )
    return false;
  if (pointer) return true;
  // A row among rows that each have a handler, as opposed to a root that delegates.
  return (
    /^(tr|li)$/.test(tagOf(element)) ||
    [nextElement(element), previousElement(element)].some(
      (other: Element | null): boolean => alike(element, other) && hasHandler(other),
    )
  );
}

export function decideClickable(suspect: Suspect, found: Candidate[]): void {
  const { element } = suspect.candidate;
  if (element === document.body || element === document.documentElement) return;
  const items = itemsOf(element);
  if (items) listItems(items, suspect, found);
  else if (
    !suspect.isPane &&
    isTarget(suspect, found.slice(suspect.index, suspect.index + MOST_CONTROLS_IN_A_CARD + 1))
  )
    found.splice(suspect.index, 0, suspect.candidate);
}

/** Of a link with no address, which a listener higher up serves: it is drawn unlike the text around it. */
export function looksLikeLink(anchor: Element): boolean {
  if (attribute(anchor, 'name') !== null || !anchor.parentElement || anchor.closest(HEADINGS) || letters(anchor) === 0)
    return false;
  const [own, around] = [getComputedStyle(anchor), getComputedStyle(anchor.parentElement)];
  return own.cursor === 'auto' && (own.textDecorationLine.includes('underline') || own.color !== around.color);
}
