// Where listed elements are, for the panel to outline without drawing on the page.

import { drawnBox, type Point } from '../dom/geometry';
import type { Listed, Outline } from '../generated/calls';
import { elementWithId } from './refs';
import { surfaceOf } from './surface';

export const viewportSize = (): Point => ({ x: innerWidth, y: innerHeight });

/** The part of each element that lies in this document's viewport. */
export function outlinesOf(listed: Listed[]): Outline[] {
  return listed.flatMap(({ id, ref }: Listed): Outline | [] => {
    const element = elementWithId(id);
    if (!element) return [];
    const { left, top, right, bottom } = drawnBox(surfaceOf(element));
    const from = { x: Math.max(left, 0), y: Math.max(top, 0) };
    const to = { x: Math.min(right, innerWidth), y: Math.min(bottom, innerHeight) };
    return from.x < to.x && from.y < to.y ? { ref, from, to } : [];
  });
}
