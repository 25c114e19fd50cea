// Scrolls the page or a pane by most of a screen.

import { areaOf, centreOf, drawnBox, overlap, viewport, type Box } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { flatClosest, flatContains, matches, textContent } from '../dom/tree';
import type { ScrollDirection, Scrolled } from '../generated/calls';
import { hoverTriggerOf } from '../see/hover';
import { isOnShow, surfaceOf } from '../see/surface';
import {
  ACROSS,
  ancestorsOf,
  bringIntoView,
  canScroll,
  DOWN,
  isPage,
  keepScrolling,
  lengthOf,
  move,
  overflowOf,
  rangeOf,
  windowOf,
  type Axis,
} from './bring';
import { Refusal } from './refusal';

/** The rest stays in view, so that the reader keeps their place. */
const SCREENFUL = 0.85;
const TO_THE_END = 1_000_000;
/** A page that moves no further than this share of a screen has only its margins to show. */
const SLACK = 0.25;
/** A pane that fills this share of the screen is where a person would turn the wheel. */
const MAIN_PANE = 0.3;
const SAMPLES = [0.5, 0.3, 0.7, 0.1, 0.9, 0.02, 0.98];
const OWN_SCROLLING = 'canvas,iframe,svg';
const LISTS = '[role=listbox],[role=grid],[role=treegrid],[role=tree],[role=menu]';

/** Tells whether the wheel has moved what it was turned over. */
let hasMoved = (): boolean => true;

const shownPart = (element: Element): Box => overlap(isPage(element) ? viewport() : drawnBox(element), viewport());
const shareOf = (pane: Element): number => areaOf(shownPart(pane)) / areaOf(viewport());

/** A list that the page clips, and may move by script. */
const mayTakeWheel = (pane: Element, axis: Axis): boolean =>
  !isPage(pane) &&
  overflowOf(pane, axis) === 'hidden' &&
  (rangeOf(pane, axis) > lengthOf(windowOf(pane), axis) / 2 || matches(pane, LISTS));

const mayMove = (pane: Element, axis: Axis): boolean =>
  canScroll(pane, axis) || mayTakeWheel(pane, axis) || matches(pane, 'iframe');

/** What may be meant by "the page", likeliest first. In a dialog, only its panes. */
function mainPanes(axis: Axis): Element[] {
  const tops = SAMPLES.flatMap((down: number): Element[] =>
    SAMPLES.flatMap(
      (across: number): Element | [] => elementAt({ x: across * innerWidth, y: down * innerHeight }) ?? [],
    ),
  );
  const dialog = flatClosest(tops[0], (each: Element): boolean => matches(each, ':modal,[aria-modal=true]'));
  const panes = [...new Set(tops.flatMap((top: Element): Element[] => [top, ...ancestorsOf(top)]))]
    .filter((each: Element): boolean => !isPage(each) && mayMove(each, axis))
    .filter((each: Element): boolean => !dialog || flatContains(dialog, each) || flatContains(each, dialog));
  // What the browser scrolls is surer than what a script may.
  const worth = (pane: Element): number => shareOf(pane) * (canScroll(pane, axis) ? 3 : 1);
  const [pane] = panes.sort((a: Element, b: Element): number => worth(b) - worth(a));
  const page = document.scrollingElement;
  if (dialog || !page || !canScroll(page, axis)) return pane ? [pane] : [];
  if (!pane) return [page];
  const isSlack = rangeOf(page, axis) < SLACK * lengthOf(viewport(), axis);
  if (isSlack && (canScroll(pane, axis) || shareOf(pane) >= MAIN_PANE)) return [pane, page];
  return canScroll(pane, axis) && shareOf(pane) >= MAIN_PANE ? [page, pane] : [page];
}

function show(target: Element, block: ScrollLogicalPosition): Element {
  const shown = isOnShow(target) ? surfaceOf(target) : hoverTriggerOf(target);
  // An empty anchor has a place, though no size.
  const place = shown ?? (target.checkVisibility({ checkVisibilityCSS: true }) ? target : undefined);
  if (!place) throw new Refusal('hidden');
  bringIntoView(place, block);
  keepScrolling((pane: Element): boolean => shareOf(pane) < MAIN_PANE || matches(pane, LISTS));
  const part = shownPart(place);
  if (lengthOf(part, DOWN) < -1 || lengthOf(part, ACROSS) < -1)
    throw new Refusal('hidden', 'is outside the part of the page that can be scrolled to');
  return place;
}

function watch(pane: Element, axis: Axis): () => boolean {
  const state = (): string => {
    const top = elementAt(centreOf(shownPart(pane))) ?? pane;
    const places = [top, ...ancestorsOf(top)].map((each: Element): number => drawnBox(each)[axis.start]);
    return `${places.join()} ${textContent(pane)}`;
  };
  const before = state();
  return (): boolean => state() !== before;
}

export const wheelMoved = (): boolean => hasMoved();

export function scroll(target: Element | undefined, direction: ScrollDirection | undefined): Scrolled {
  if (target && !direction) {
    show(target, 'center');
    return { moved: true };
  }
  const axis = direction === 'left' || direction === 'right' ? ACROSS : DOWN;
  const sign = direction === 'up' || direction === 'left' || direction === 'top' ? -1 : 1;
  const toEnd = direction === 'top' || direction === 'bottom';
  const stepIn = (pane: Element): number =>
    sign * (toEnd ? Math.max(TO_THE_END, rangeOf(pane, axis)) : SCREENFUL * lengthOf(shownPart(pane), axis));
  const wheel = (over: Element): Scrolled => {
    const canBeWatched = !isPage(over) && !matches(over, OWN_SCROLLING) && mayTakeWheel(over, axis);
    hasMoved = canBeWatched ? watch(over, axis) : (): boolean => true;
    const by = { x: 0, y: 0, [axis === DOWN ? 'y' : 'x']: stepIn(over) };
    return { moved: false, wheel: { at: centreOf(shownPart(over)), by } };
  };

  if (target && !isOnShow(target)) show(target, 'nearest');
  const own = target && (matches(target, OWN_SCROLLING) ? target : flatClosest(target, (each) => mayMove(each, axis)));
  const panes = target ? (own ? [own] : []) : mainPanes(axis);
  if (panes.length === 0) return wheel(target ? show(target, 'nearest') : (document.scrollingElement ?? document.body));
  let moved = false;
  for (const pane of panes) {
    if (moved && !toEnd) break;
    if (target && !isPage(pane)) show(pane, 'nearest');
    if (!canScroll(pane, axis)) return wheel(pane);
    moved = move(pane, axis, stepIn(pane)) !== 0 || moved;
  }
  return { moved };
}
