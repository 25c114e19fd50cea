// A cheap first pass over what markup makes notable. It leads the walk to what is near though its
// parent is far, and counts what lies beyond.

import { gapBetween, isLaidOut, isVisible, plainBox, viewport, type Box } from '../dom/geometry';
import { elementsWithCustomRoles, elementsWithHandlers } from '../dom/marks';
import { Memo, revision } from '../dom/memo';
import { shadowRoots } from '../dom/roots';
import { flatParent, isConnected } from '../dom/tree';
import { isPopup, Kind, kindOf, NOTABLE } from './kinds';

export interface Noted {
  readonly element: Element;
  readonly kind: Kind;
  /** Frames and popups are looked at wherever they are. */
  readonly pinned: boolean;
  /** Only if this census has just measured it. */
  box?: Box;
  gap: number;
  /** Whether it counts as left out if the walk never reaches it. */
  counts: boolean;
  above: boolean;
  /** The layout that `gap` was measured in. */
  layout: string;
}

const known = new Memo<Noted>();
const notables = new WeakMap<ParentNode, { revision: number; all: Noted[] }>();
let paneScrolls = 0;
let censuses = 0;

addEventListener(
  'scroll',
  (): void => {
    paneScrolls++;
  },
  { capture: true, passive: true },
);

function noteOf(element: Element): Noted {
  return known.get(element, (): Noted => {
    const kind = kindOf(element);
    const pinned = kind === Kind.Frame || ((kind === Kind.Other || element.role === 'listbox') && isPopup(element));
    return { element, kind, pinned, box: undefined, gap: Infinity, counts: false, above: false, layout: '' };
  });
}

function notablesIn(root: ParentNode): Noted[] {
  const cached = notables.get(root);
  if (cached?.revision === revision) return cached.all;
  const found = (root instanceof Element ? Element.prototype : root).querySelectorAll.call(root, NOTABLE);
  const all: Noted[] = [];
  for (let index = 0, { length } = found; index < length; index++) all.push(noteOf(found[index]));
  notables.set(root, { revision, all });
  return all;
}

export class Census {
  /** The walks of one look share it. */
  readonly serial = ++censuses;
  readonly all: Noted[] = [];
  private readonly taken = new Set<ParentNode>();
  private readonly screen = viewport();
  /** Changes with scrolling and with the height of the page. */
  readonly layout = `${scrollX} ${scrollY} ${paneScrolls} ${document.documentElement?.scrollHeight}`;
  private passedViewport = false;

  /** `measuring` is pointless for a walk that goes everywhere. */
  constructor(private readonly measuring: boolean) {}

  of(element: Element): Noted | undefined {
    return known.facts.get(element);
  }

  takeDocument(): void {
    for (const root of [document, ...shadowRoots()]) this.take(root);
    if (document.designMode === 'on' && document.body) this.add(document.body);
    this.takeMarked();
  }

  takeMarked(): void {
    for (const element of elementsWithCustomRoles()) this.add(element);
    for (const element of elementsWithHandlers())
      if (isConnected(element) && this.of(element)?.kind !== Kind.Control) this.add(element);
  }

  take(root: ParentNode): void {
    if (this.taken.has(root)) return;
    this.taken.add(root);
    for (const noted of notablesIn(root)) this.measure(noted);
  }

  add(element: Element): void {
    this.measure(noteOf(element));
  }

  private measure(noted: Noted): void {
    this.all.push(noted);
    noted.box = undefined;
    // An estimate will do for what was on show before: the walk measures whatever it reaches.
    if (!this.measuring || (noted.layout === this.layout && noted.counts)) return;
    const { element, kind } = noted;
    noted.layout = this.layout;
    if (!isLaidOut(element)) {
      noted.gap = Infinity;
      noted.counts = kind === Kind.Control && isVisible(element);
      noted.above = !this.passedViewport;
      return;
    }
    const box = (noted.box = plainBox(element));
    noted.gap = noted.pinned ? 0 : gapBetween(box, this.screen);
    noted.counts = kind === Kind.Control && box.right > box.left;
    noted.above = box.bottom <= 0;
    this.passedViewport ||= !noted.above;
  }

  /** The ancestors of everything within `radius`. A fixed child can be near while its parent is far. */
  pathsWithin(radius: number): Set<Element> {
    const paths = new Set<Element>();
    for (const { element, gap } of this.all) {
      if (gap > radius || gap === Infinity) continue;
      for (let each = flatParent(element); each && !paths.has(each); each = flatParent(each)) paths.add(each);
    }
    return paths;
  }
}
