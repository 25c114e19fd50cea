// How a point inside a frame maps into this document.

import { holderOf } from '../dom/frames';
import { holds, plainBox, viewport, type Box, type Point } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import type { Aim } from '../generated/calls';
import { obstruction, searchBetweenBars } from './aim';
import { ancestorsOf, bringIntoView, undoFrameScrolling } from './bring';
import { Refusal } from './refusal';

const CLEARANCE = 8;

function ownerOf(frameId: string): HTMLElement {
  const owner = holderOf(frameId);
  if (!owner) throw new Refusal('stale', 'was in a frame that is gone');
  return owner;
}

/** How an element is turned and stretched, by its own styles and its ancestors'. */
function distortionOf(element: Element): DOMMatrix {
  return [element, ...ancestorsOf(element)].reduce((inner: DOMMatrix, each: Element): DOMMatrix => {
    const { rotate, scale, transform } = getComputedStyle(each);
    const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
    return new DOMMatrix()
      .rotate(parseFloat(rotate) || 0)
      .scale(across, down)
      .multiply(new DOMMatrix(transform))
      .multiply(inner);
  }, new DOMMatrix());
}

/** Allows for the frame's border, padding, zoom and transforms: its distorted corners must fill its box. */
export function outOfFrame(frameId: string, inner: Point): Point {
  const owner = ownerOf(frameId);
  const [box, { offsetWidth: width, offsetHeight: height }, matrix] = [plainBox(owner), owner, distortionOf(owner)];
  const distorted = (left: number, top: number): Point => {
    const { x, y, w } = matrix.transformPoint({ x: left - width / 2, y: top - height / 2 });
    return { x: x / w, y: y / w };
  };
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const point = distorted(
    owner.clientLeft + (parseFloat(paddingLeft) || 0) + inner.x,
    owner.clientTop + (parseFloat(paddingTop) || 0) + inner.y,
  );
  const corners = [distorted(0, 0), distorted(width, 0), distorted(0, height), distorted(width, height)];
  const share = (axis: keyof Point): number => {
    const all = corners.map((corner: Point): number => corner[axis]);
    return (point[axis] - Math.min(...all)) / (Math.max(...all) - Math.min(...all)) || 0;
  };
  return { x: box.left + share('x') * (box.right - box.left), y: box.top + share('y') * (box.bottom - box.top) };
}

/** Maps a point out of a frame, and makes sure that the pointer would reach the frame there. */
export function aimThroughFrame(frameId: string, inner: Point, max: number): Aim {
  const owner = ownerOf(frameId);
  if (!owner.checkVisibility({ checkVisibilityCSS: true })) throw new Refusal('hidden', 'is in a hidden frame');
  const scrolled = undoFrameScrolling();
  let point = outOfFrame(frameId, inner);
  if (elementAt(point) === owner) return { point, scrolled, hoverFirst: false };
  bringIntoView(owner);
  point = outOfFrame(frameId, inner);
  // A frame can be taller than the viewport.
  if (elementAt(point) !== owner)
    scrollBy({
      left: holds(viewport(), { x: point.x, y: 0 }) ? 0 : point.x - innerWidth / 2,
      top: point.y - innerHeight / 2,
      behavior: 'instant',
    });
  point = outOfFrame(frameId, inner);
  const top = elementAt(point);
  if (top === owner) return { point, scrolled: true, hoverFirst: false };
  const place = (): Box => {
    const { x, y } = outOfFrame(frameId, inner);
    return { left: x - CLEARANCE, top: y - CLEARANCE, right: x + CLEARANCE, bottom: y + CLEARANCE };
  };
  const look = (): Point | Element | undefined => {
    const hit = elementAt((point = outOfFrame(frameId, inner)));
    return hit === owner ? point : hit;
  };
  if (searchBetweenBars(owner, look, place)) return { point, scrolled: true, hoverFirst: false };
  throw top
    ? obstruction(owner, top, max)
    : new Refusal('hidden', 'is in a part of its frame that cannot be scrolled to');
}
