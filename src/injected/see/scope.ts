// What an element's ancestors do to it: clipping, scrolling, and lifting it into a layer.

import { EVERYWHERE, gapBetween, overlap, viewport, type Box } from '../dom/geometry';
import { tagOf } from '../dom/tree';

export interface Scope {
  /** Outside this, nothing can be brought into view. */
  readonly reach: Box;
  /** What shows without scrolling. */
  readonly shown: Box;
  /** The scope of absolutely positioned descendants, which escape unpositioned ancestors. */
  readonly positioned?: Scope;
  /** The nearest fixed or absolute ancestor. */
  readonly layer?: Element;
  readonly popup?: Element;
  /** Where it counts as being, wherever it is: a table's headings are as near as the table. */
  readonly pinned?: Box;
}

export function rootScope(): Scope {
  const { direction, overflowX } = getComputedStyle(document.documentElement);
  const clipped =
    (overflowX === 'visible' && document.body ? getComputedStyle(document.body).overflowX : overflowX) === 'hidden';
  const reach = {
    left: direction === 'rtl' ? -Infinity : -scrollX,
    top: -scrollY,
    right: clipped ? innerWidth : Infinity,
    bottom: Infinity,
  };
  return { reach, shown: viewport() };
}

/** The scope that `element` itself sits in. */
export function placed(element: Element, position: string, scope: Scope): Scope {
  if (position === 'absolute')
    return { ...(scope.positioned ?? scope), layer: element, popup: scope.popup, pinned: scope.pinned };
  if (position !== 'fixed')
    return scope.positioned && position !== 'static' ? { ...scope, positioned: undefined } : scope;
  // A transformed ancestor takes the viewport's place.
  const onViewport = !(element instanceof HTMLElement) || !element.offsetParent;
  return onViewport
    ? { reach: viewport(), shown: viewport(), layer: element, popup: scope.popup }
    : { ...scope, layer: element };
}

/** Whether it is in no layer and no box that clips it. */
export const isInPlainFlow = ({ layer, reach }: Scope): boolean => !layer && reach.bottom === Infinity;

export const isOutOfReach = (box: Box, { reach }: Scope): boolean => {
  const { left, top, right, bottom } = overlap(box, reach);
  return right - left < 1 || bottom - top < 1;
};

/** What has been scrolled past is wanted less than what comes next. */
export function rankOf(own: Box, { shown, pinned }: Scope): number {
  const box = pinned ?? own;
  return gapBetween(box, shown) * (box.bottom <= shown.top ? 3 : 1);
}

export const scrolls = (overflow: string): boolean => overflow === 'auto' || overflow === 'scroll';

/** The scope of the children of an element that does not let them overflow. */
export function clipping(element: Element, box: Box, overflow: string, position: string, scope: Scope): Scope {
  // Their overflow belongs to the viewport.
  if (
    element === document.documentElement ||
    (tagOf(element) === 'body' && getComputedStyle(document.documentElement).overflow === 'visible')
  )
    return scope;
  const [across, down = across] = overflow.split(' ');
  const reach = overlap(scope.reach, box);
  const open = !isOutOfReach(box, scope);
  if (across === 'visible' || (open && scrolls(across)))
    ({ left: reach.left, right: reach.right } = across === 'visible' ? scope.reach : EVERYWHERE);
  if (down === 'visible' || (open && scrolls(down)))
    ({ top: reach.top, bottom: reach.bottom } = down === 'visible' ? scope.reach : EVERYWHERE);
  const shown = gapBetween(scope.shown, box) === 0 ? overlap(scope.shown, box) : scope.shown;
  return { ...scope, reach, shown, positioned: position === 'static' ? (scope.positioned ?? scope) : undefined };
}

/** Whether `clip-path`, or the older `clip`, leaves nothing of an element or of anything in it. */
export function isClippedAway(style: CSSStyleDeclaration, box: Box): boolean {
  const { clipPath } = style;
  if (clipPath === 'none')
    return /^rect\(([01])px, \1px, \1px, \1px\)/.test(style.clip) && /^(absolute|fixed)$/.test(style.position);
  const insets = /^inset\(([-\d.%px ]+?)(?: round|\))/.exec(clipPath)?.[1].split(' ');
  if (!insets) return /^(circle|ellipse)\(0(px|%)/.test(clipPath);
  const [top, right = top, bottom = top, left = right] = insets;
  const fills = (whole: number, ...sides: string[]): boolean =>
    sides.reduce(
      (sum: number, side: string): number => sum + parseFloat(side) * (side.endsWith('%') ? whole / 100 : 1),
      0,
    ) >= Math.max(whole - 1, 1);
  return fills(box.bottom - box.top, top, bottom) || fills(box.right - box.left, left, right);
}
