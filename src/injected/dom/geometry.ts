// Boxes, in the coordinates of this frame's viewport.

import { boxOf, flatParent, tagOf } from './tree';

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}
export interface Point {
  x: number;
  y: number;
}

export const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

const { checkVisibility } = Element.prototype;
const FULLY = { checkOpacity: true, checkVisibilityCSS: true };
const UNLESS_TRANSPARENT = { checkVisibilityCSS: true };
const AND_NOT_SKIPPED = { checkVisibilityCSS: true, contentVisibilityAuto: true };

export const isPainted = (element: Element): boolean => checkVisibility.call(element, FULLY);
/** Painted, or merely transparent. */
export const isVisible = (element: Element): boolean => checkVisibility.call(element, UNLESS_TRANSPARENT);
/** Visible, and outside any content-visibility section whose layout the browser has put off. */
export const isLaidOut = (element: Element): boolean => checkVisibility.call(element, AND_NOT_SKIPPED);
export const isRendered = (element: Element): boolean => checkVisibility.call(element);

export const viewport = (): Box => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });
export const areaOf = (box: Box): number => Math.max(0, box.right - box.left) * Math.max(0, box.bottom - box.top);
export const centreOf = (box: Box): Point => ({ x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 });
export const holds = (box: Box, { x, y }: Point): boolean =>
  x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
/** One pixel square is how text is kept for screen readers alone. */
export const isTiny = (box: Box): boolean => box.right - box.left <= 1 || box.bottom - box.top <= 1;

export const overlap = (a: Box, b: Box): Box => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** 0 when they touch. */
export const gapBetween = (a: Box, b: Box): number =>
  Math.max(0, a.top - b.bottom, b.top - a.bottom) + Math.max(0, a.left - b.right, b.left - a.right);

/** A DOMRect's fields are getters into the browser; these are read once. */
export function plainBox(element: Element): Box {
  const { x, y, width, height } = boxOf(element);
  return { left: x, top: y, right: x + width, bottom: y + height };
}

export function contentsOf(node: Node): Range {
  const range = new Range();
  range.selectNodeContents(node);
  return range;
}

/** The box that an element is seen in: its contents' if it has none of its own. */
export function drawnBox(element: Element): Box {
  const box = plainBox(element);
  if (areaOf(box) > 0 || tagOf(element) === 'select') return box;
  const inner = contentsOf(element).getBoundingClientRect();
  return inner.width > 0 && getComputedStyle(element).overflow === 'visible' ? inner : box;
}

/** Whether an element has been turned over, by itself or with the card that it is a face of. */
export function facesAway(element: Element): boolean {
  let turn = new DOMMatrix();
  for (let level: Element | undefined = element; level; level = flatParent(level)) {
    const { transform, transformStyle } = getComputedStyle(level);
    if (level !== element && transformStyle !== 'preserve-3d') break;
    turn = new DOMMatrix(transform).multiply(turn);
  }
  return turn.m33 < 0;
}
