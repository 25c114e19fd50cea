// How a point inside a frame maps into this document.

import { holderOf } from '../dom/frames';
import { centreOf, holds, plainBox, viewport, type Point } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import type { Aim } from '../generated/calls';
import { obstruction } from './aim';
import { ancestorsOf, bringIntoView } from './bring';
import { Refusal } from './refusal';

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

/** Allows for the frame's border, padding, zoom and transforms. Its middle stays the middle of its box. */
export function outOfFrame(frameId: string, inner: Point): Point {
  const owner = ownerOf(frameId);
  const [box, { offsetWidth, offsetHeight }, { a, b, c, d }] = [plainBox(owner), owner, distortionOf(owner)];
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const x = owner.clientLeft + (parseFloat(paddingLeft) || 0) + inner.x - offsetWidth / 2;
  const y = owner.clientTop + (parseFloat(paddingTop) || 0) + inner.y - offsetHeight / 2;
  const zoom = (box.right - box.left) / (Math.abs(a) * offsetWidth + Math.abs(c) * offsetHeight) || 1;
  const middle = centreOf(box);
  return { x: middle.x + zoom * (a * x + c * y), y: middle.y + zoom * (b * x + d * y) };
}

/** Maps a point out of a frame, and makes sure that the pointer would reach the frame there. */
export function aimThroughFrame(frameId: string, inner: Point, max: number): Aim {
  const owner = ownerOf(frameId);
  if (!owner.checkVisibility({ checkVisibilityCSS: true })) throw new Refusal('hidden', 'is in a hidden frame');
  let point = outOfFrame(frameId, inner);
  if (elementAt(point) === owner) return { point, scrolled: false, hoverFirst: false };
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
  throw top
    ? obstruction(owner, top, max)
    : new Refusal('hidden', 'is in a part of its frame that cannot be scrolled to');
}
