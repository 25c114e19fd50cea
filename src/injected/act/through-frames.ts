// How a point inside a frame maps into this document.

import { holderOf } from '../dom/frames';
import { holds, plainBox, viewport, type Point } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import type { Aim } from '../generated/calls';
import { bringIntoView, obstruction } from './aim';
import { Refusal } from './refusal';

function ownerOf(frameId: string): HTMLElement {
  const owner = holderOf(frameId);
  if (!owner) throw new Refusal('stale', 'was in a frame that is gone');
  return owner;
}

/** Allows for the frame's border, padding and scale. */
export function outOfFrame(frameId: string, { x, y }: Point): Point {
  const owner = ownerOf(frameId);
  const box = plainBox(owner);
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  return {
    x:
      box.left + ((box.right - box.left) / owner.offsetWidth) * (owner.clientLeft + (parseFloat(paddingLeft) || 0) + x),
    y: box.top + ((box.bottom - box.top) / owner.offsetHeight) * (owner.clientTop + (parseFloat(paddingTop) || 0) + y),
  };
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
