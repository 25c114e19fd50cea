// Brings an element into view by what a person could scroll. What a page clips is moved only for the moment.

import { holders } from '../dom/frames';
import { drawnBox, isRendered, overlap, plainBox, viewport, type Box } from '../dom/geometry';
import { flatParent } from '../dom/tree';
import { scrolls } from '../see/scope';

export const ACROSS = { start: 'left', end: 'right', at: 'scrollLeft', overflow: 'overflowX' } as const;
export const DOWN = { start: 'top', end: 'bottom', at: 'scrollTop', overflow: 'overflowY' } as const;
export type Axis = typeof ACROSS | typeof DOWN;
const AXES = [ACROSS, DOWN];

interface Stop {
  pane: Element;
  axis: Axis;
  from: number;
}
interface Loan extends Stop {
  to: number;
}

let loans: Loan[] = [];
let aroundFrames: Stop[] = [];

export const isPage = (pane: Element): boolean => pane === document.scrollingElement;
export const windowOf = (pane: Element): Box => (isPage(pane) ? viewport() : plainBox(pane));
export const lengthOf = (box: Box, { start, end }: Axis): number => box[end] - box[start];
const middleOf = (box: Box, { start, end }: Axis): number => (box[start] + box[end]) / 2;

/** How far it can move, from end to end. */
export const rangeOf = (pane: Element, axis: Axis): number =>
  axis === DOWN ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth;

/** The page takes the root's overflow, or else the body's. */
export function overflowOf(pane: Element, { overflow }: Axis): string {
  const root = document.documentElement;
  if (pane !== root && pane !== document.body) return getComputedStyle(pane)[overflow];
  const giver = getComputedStyle(root).overflow === 'visible' ? (document.body ?? root) : root;
  if (isPage(pane)) return /hidden|clip/.test(getComputedStyle(giver)[overflow]) ? 'hidden' : 'auto';
  return pane === giver || pane === root ? 'visible' : getComputedStyle(pane)[overflow];
}

export const canScroll = (pane: Element, axis: Axis): boolean =>
  scrolls(overflowOf(pane, axis)) && rangeOf(pane, axis) > 1;

/** Returns how far it went. */
export function move(pane: Element, axis: Axis, by: number): number {
  const from = pane[axis.at];
  Element.prototype.scrollBy.bind(pane)({ [axis.start]: by, behavior: 'instant' });
  return pane[axis.at] - from;
}

export function ancestorsOf(element: Element): Element[] {
  const all: Element[] = [];
  for (let each = flatParent(element); each; each = flatParent(each)) all.push(each);
  return all;
}

/** Whether at least half of what could show of it does. */
export function showsIn(pane: Element, element: Element, axis: Axis): boolean {
  const [box, opening] = [drawnBox(element), windowOf(pane)];
  return lengthOf(overlap(box, opening), axis) >= Math.min(lengthOf(box, axis), lengthOf(opening, axis)) / 2;
}

/** Leaves alone a pane that the element does not move with, as a fixed one does not. */
function carry(pane: Element, element: Element, axis: Axis, by: number): number {
  const before = drawnBox(element)[axis.start];
  const went = move(pane, axis, by);
  return drawnBox(element)[axis.start] === before ? went + move(pane, axis, -went) : went;
}

const stopsOf = (panes: Element[]): Stop[] =>
  panes.flatMap((pane: Element): Stop[] => AXES.map((axis: Axis): Stop => ({ pane, axis, from: pane[axis.at] })));

/** Bringing something into view inside a frame scrolls the documents around it too. */
export function noteFrameScrolling(): void {
  aroundFrames = stopsOf([...new Set(holders().flatMap(ancestorsOf))]);
}

/** Returns whether anything clipped had moved since. */
export function undoFrameScrolling(): boolean {
  const moved = aroundFrames.filter(
    ({ pane, axis, from }) => pane[axis.at] !== from && overflowOf(pane, axis) === 'hidden',
  );
  for (const { pane, axis, from } of moved) move(pane, axis, from - pane[axis.at]);
  aroundFrames = [];
  return moved.length > 0;
}

export function bringIntoView(element: Element, block: ScrollLogicalPosition = 'center'): void {
  const boxed = isRendered(element) ? element : (element.firstElementChild ?? flatParent(element) ?? element);
  const stops = stopsOf(ancestorsOf(element));
  // The browser also scrolls what a person cannot, and could not scroll back.
  Element.prototype.scrollIntoView.call(boxed, { block, inline: 'nearest', behavior: 'instant' });
  let isPlaced = boxed === element;
  for (const { pane, axis, from } of stops) {
    if (isPlaced && pane[axis.at] === from) continue;
    const overflow = overflowOf(pane, axis);
    if (overflow === 'hidden') isPlaced = move(pane, axis, from - pane[axis.at]) === 0 && isPlaced;
    if (overflow === 'visible' || showsIn(pane, element, axis)) continue;
    carry(pane, element, axis, middleOf(drawnBox(element), axis) - middleOf(windowOf(pane), axis));
    if (overflow === 'hidden' && pane[axis.at] !== from) loans.push({ pane, axis, from, to: pane[axis.at] });
  }
}

/** Scrolls until `box`, a part of `element`, lies just before or after `bar`. Returns whether anything moved. */
export function bringPast(element: Element, box: Box, bar: Box, axis: Axis, after: boolean): boolean {
  const wanted = after ? box[axis.start] - bar[axis.end] - 1 : box[axis.end] - bar[axis.start] + 1;
  let rest = wanted;
  for (const pane of ancestorsOf(element))
    if (Math.abs(rest) >= 1 && canScroll(pane, axis)) rest -= carry(pane, element, axis, rest);
  return rest !== wanted;
}

/** Puts back what the page clips, unless the page has moved it since. */
export function giveBackScrolling(): void {
  for (const { pane, axis, from, to } of loans.reverse()) if (pane[axis.at] === to) move(pane, axis, from - to);
  [loans, aroundFrames] = [[], []];
}

/** For a caller who asked for the scrolling itself. */
export function keepScrolling(mayStay: (pane: Element) => boolean): void {
  loans = loans.filter(({ pane }: Loan): boolean => !mayStay(pane));
  giveBackScrolling();
}
