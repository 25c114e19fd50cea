// What a pointer would land on.

import { holds, type Point } from './geometry';
import { flatParent, shadowOf } from './tree';

function slotDrawingTextAt(host: Element, point: Point): Element | undefined {
  for (const node of host.childNodes) {
    if (!(node instanceof Text)) continue;
    const range = new Range();
    range.selectNode(node);
    if ([...range.getClientRects()].some((box: DOMRect): boolean => holds(box, point))) return flatParent(node);
  }
  return undefined;
}

/** The innermost element at `point`, through shadow roots. */
export function elementAt(point: Point): Element | undefined {
  let top = document.elementFromPoint(point.x, point.y) ?? undefined;
  for (let root = top && shadowOf(top); root; root = shadowOf(top!)) {
    const inner = root.elementFromPoint(point.x, point.y);
    // Slotted text is reported as its host.
    if (!inner || inner === top) return slotDrawingTextAt(top!, point) ?? top;
    top = inner;
  }
  return top;
}

/** What is under the pointer at `event`. The browser has mostly just found that out, and a search is slow on a large page. */
export function elementUnder(event: MouseEvent): Element | undefined {
  const target = event.composedPath()[0];
  const isHit =
    target instanceof Element &&
    !shadowOf(target) &&
    !Element.prototype.hasPointerCapture.call(target, (event as PointerEvent).pointerId);
  return isHit ? target : elementAt(event);
}
