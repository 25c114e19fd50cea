// A cheap first pass over what markup makes notable. It tells the walk how far from the
// viewport it has to look, and counts what lies beyond.

import { flatParent, isConnected } from '../tree';
import { gapBetween, isLaidOut, isVisible, plainBox, viewport, type Box } from './geometry';
import { isPopup, Kind, kindOf, NOTABLE } from './kinds';
import { elementsWithHandlers, shadowRoots } from './marks';

export interface Noted {
  kind: Kind;
  /** Absent if it is hidden or not laid out. */
  box?: Box;
  gap: number;
  /** Whether it counts as left out if the walk never reaches it. */
  counts: boolean;
  above: boolean;
}

export class Census {
  readonly noted = new Map<Element, Noted>();
  private readonly counted = new Set<ParentNode>();
  private readonly screen = viewport();
  private passedViewport = false;

  /** `measuring` is pointless for a walk that goes everywhere. */
  constructor(private readonly measuring: boolean) {}

  takeDocument(): void {
    for (const root of [document, ...shadowRoots()]) this.take(root);
    for (const element of elementsWithHandlers()) if (!this.noted.has(element) && isConnected(element)) this.note(element);
  }

  take(root: ParentNode): void {
    if (this.counted.has(root)) return;
    this.counted.add(root);
    const all = (root instanceof Element ? Element.prototype : root).querySelectorAll.call(root, NOTABLE);
    for (let index = 0, { length } = all; index < length; index++) this.note(all[index]);
  }

  note(element: Element): void {
    const kind = kindOf(element);
    const noted: Noted = { kind, box: undefined, gap: Infinity, counts: false, above: !this.passedViewport };
    this.noted.set(element, noted);
    if (!this.measuring) return;
    if (!isLaidOut(element)) {
      noted.counts = kind === Kind.Control && isVisible(element);
      return;
    }
    const box = (noted.box = plainBox(element));
    noted.gap = gapBetween(box, this.screen);
    noted.counts = kind === Kind.Control && box.right > box.left;
    noted.above = box.bottom <= 0;
    this.passedViewport ||= !noted.above;
    if (kind === Kind.Frame || ((kind === Kind.Other || element.role === 'listbox') && isPopup(element))) noted.gap = 0;
  }

  /** How far from the viewport the nearest `wanted` controls reach. */
  radiusFor(wanted: number): number {
    const gaps = new Float64Array(this.noted.size);
    let count = 0;
    for (const { counts, gap } of this.noted.values()) if (counts) gaps[count++] = gap;
    return count > wanted ? gaps.subarray(0, count).sort()[wanted] : Infinity;
  }

  /** The ancestors of everything within `radius`. A fixed child can be near while its parent is far. */
  pathsWithin(radius: number): Set<Element> {
    const paths = new Set<Element>();
    for (const [element, { gap }] of this.noted) {
      if (gap > radius || gap === Infinity) continue;
      for (let each = flatParent(element); each && !paths.has(each); each = flatParent(each)) paths.add(each);
    }
    return paths;
  }
}
