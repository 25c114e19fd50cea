// Finds a point at which the pointer would land on an element, scrolling if it has to.

import {
  areaOf,
  centreOf,
  contentsOf,
  drawnBox,
  holds,
  isPainted,
  overlap,
  plainBox,
  viewport,
  type Box,
  type Point,
} from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { hasHandler, isIconButton } from '../dom/marks';
import { queryAll } from '../dom/roots';
import { flatClosest, flatContains, matches, tagOf } from '../dom/tree';
import type { Aim } from '../generated/calls';
import { drawingOf } from '../see/drawing';
import { hoverTriggerOf } from '../see/hover';
import { HANDLER_ATTRIBUTES, HEADINGS, isRestyledInput, Kind, kindOf } from '../see/kinds';
import { isOnShow, surfaceOf } from '../see/surface';
import { ACROSS, bringIntoView, bringPast, DOWN, type Axis } from './bring';
import { coveredBy, Refusal } from './refusal';

const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];
const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];
const BESIDE = [
  [3, 3],
  [-3, -3],
  [3, -3],
  [-3, 3],
  [0, 0],
];
const SIDES: [Axis, boolean][] = [
  [DOWN, true],
  [DOWN, false],
  [ACROSS, true],
  [ACROSS, false],
];
const MOST_BARS = 3;
const TALLEST_FIELD = 120;
const SHAPES = 'path,polyline,polygon,line,circle,ellipse';

const actsByItself = (element: Element): boolean =>
  (kindOf(element) === Kind.Control && !matches(element, HEADINGS)) || tagOf(element) === 'iframe';

export const enum Landing {
  Elsewhere,
  /** On a part that has an action of its own, or that came only with the pointer. */
  Inside,
  OnIt,
}

/** Parts of the target that came under the pointer as it arrived, such as a card's "Delete". */
let avoided = new WeakSet<Element>();

/** Returns whether that is news. */
export const avoid = (part: Element): boolean => !avoided.has(part) && !!avoided.add(part);

export function forgetAvoided(): void {
  avoided = new WeakSet();
}

const listens = (element: Element): boolean => hasHandler(element) || matches(element, HANDLER_ATTRIBUTES);

/** A small thing with an action of its own, laid on a card that is a link or a button. */
const isBadge = (part: Element, whole: Element): boolean =>
  listens(part) &&
  getComputedStyle(part).position === 'absolute' &&
  areaOf(plainBox(part)) < areaOf(plainBox(whole)) / 2;

export function landing(element: Element, top: Element | undefined): Landing {
  const drawing = drawingOf(element);
  const owns = (each: Element): boolean =>
    each === element || each === drawing || (each instanceof HTMLLabelElement && each.control === element);
  const owner = flatClosest(top, owns);
  if (!owner) return Landing.Elsewhere;
  const nearest = (test: (each: Element) => boolean): Element | undefined =>
    flatClosest(top, (each: Element): boolean => each === owner || test(each));
  if (nearest((each: Element): boolean => avoided.has(each)) !== owner) {
    const acts = nearest((each: Element): boolean => actsByItself(each) || listens(each)) !== owner;
    return acts ? Landing.Elsewhere : Landing.Inside;
  }
  const inner = nearest(
    (each: Element): boolean =>
      actsByItself(each) ||
      (hasHandler(each) && (!actsByItself(element) || isIconButton(each))) ||
      isBadge(each, element),
  );
  if (inner === owner) return Landing.OnIt;
  // A link in a label does not tick the box.
  return owner === element ? Landing.Inside : Landing.Elsewhere;
}

/** What takes the pointer for `element`, when that is hit in its place and a person would see no difference. */
export function proxyOf(element: Element, obstacle: Element): Element | undefined {
  if (flatContains(obstacle, element) && !actsByItself(element) && !listens(element)) {
    const control = flatClosest(obstacle, (each: Element): boolean => actsByItself(each) || listens(each));
    const isPart = getComputedStyle(element).pointerEvents === 'none' && control !== document.body;
    if (control && isPart) return control;
  }
  if (!matches(element, '[role=combobox],[aria-haspopup=listbox]') || actsByItself(obstacle)) return undefined;
  // A list draws its value or its placeholder over the element that has its role.
  const widget = flatClosest(obstacle, (each: Element): boolean => flatContains(each, element));
  const isSmall = !!widget && plainBox(widget).bottom - plainBox(widget).top < TALLEST_FIELD;
  return isSmall && widget !== document.body && fitsIn(obstacle, widget) ? obstacle : undefined;
}

const fitsIn = (part: Element, whole: Element): boolean => areaOf(plainBox(part)) <= 1.1 * areaOf(plainBox(whole));

/** The middle of an image map's area, and of each corner's triangle in case that is outside it. */
function pointsInArea({ shape, coords }: HTMLAreaElement, image: Element): Point[] {
  const { left, top } = plainBox(image);
  const numbers = coords
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(Number);
  const corners: Point[] = [];
  for (let at = 0; at + 1 < (shape.startsWith('circ') ? 2 : numbers.length); at += 2)
    corners.push({ x: left + numbers[at], y: top + numbers[at + 1] });
  const middle = (some: Point[]): Point =>
    some.reduce((sum: Point, { x, y }: Point): Point => ({ x: sum.x + x / some.length, y: sum.y + y / some.length }), {
      x: 0,
      y: 0,
    });
  const all = [corners, ...corners.slice(2, 20).map((_: Point, at: number): Point[] => corners.slice(at, at + 3))].map(
    middle,
  );
  return all.filter((point: Point): boolean => holds(viewport(), point));
}

/** A line or a bent shape may leave most of its box empty. These lie on its outline, and just beside it. */
function* pointsAlong(shape: SVGGeometryElement): Generator<Point> {
  const [length, toScreen] = [shape.getTotalLength(), shape.getScreenCTM() ?? undefined];
  for (const part of FRACTIONS) {
    const { x, y } = shape.getPointAtLength(length * part).matrixTransform(toScreen);
    for (const [across, down] of BESIDE) yield { x: x + across, y: y + down };
  }
}

function* pointsIn(element: Element, surface: Element): Generator<Point> {
  if (element instanceof HTMLAreaElement) yield* pointsInArea(element, surface);
  const own = [...Element.prototype.getClientRects.call(surface)].filter((box: Box): boolean => areaOf(box) > 0);
  const screen = viewport();
  const boxes = (own.length > 0 ? own : [...contentsOf(surface).getClientRects()])
    .map((box: Box): Box => overlap(box, screen))
    .filter((box: Box): boolean => areaOf(box) > 0)
    .slice(0, 8);
  yield* boxes.map(centreOf);
  for (const { left, top, right, bottom } of boxes.slice(0, 2)) {
    for (const down of FRACTIONS)
      for (const across of FRACTIONS) yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
  }
  const shape =
    surface instanceof SVGElement && boxes.length > 0 ? (surface.querySelector(SHAPES) ?? surface) : undefined;
  if (shape instanceof SVGGeometryElement) yield* pointsAlong(shape);
}

/** The best point; failing that, what is in the way. */
function search(element: Element, surface: Element): Point | Element | undefined {
  let fallback: Point | undefined;
  let obstacle: Element | undefined;
  for (const point of pointsIn(element, surface)) {
    const top = elementAt(point);
    const quality = landing(element, top);
    if (quality === Landing.OnIt) return point;
    if (quality === Landing.Inside) fallback ??= point;
    else obstacle ??= top;
  }
  return fallback ?? obstacle;
}

const isPoint = (found: Point | Element | undefined): found is Point => !!found && !(found instanceof Element);

/** The box of the header, footer or frozen column that `obstacle` is part of. */
function barOf(obstacle: Element, element: Element): Box | undefined {
  const bar = flatClosest(obstacle, (each: Element): boolean =>
    /fixed|sticky|absolute/.test(getComputedStyle(each).position),
  );
  const box = bar && !flatContains(bar, element) ? plainBox(bar) : undefined;
  return box && areaOf(overlap(box, viewport())) < 0.95 * areaOf(viewport()) ? box : undefined;
}

/** Scrolls `surface` until `look` finds a point clear of every bar. `place` says which part of it has to be. */
export function searchBetweenBars(
  surface: Element,
  look: () => Point | Element | undefined,
  place: () => Box,
): Point | undefined {
  for (const [axis, after] of SIDES) {
    bringIntoView(surface);
    let found = look();
    for (let passed = 0; found instanceof Element && passed < MOST_BARS; passed++) {
      const bar = barOf(found, surface);
      if (!bar && passed === 0) return undefined;
      found = bar && bringPast(surface, place(), bar, axis, after) ? look() : undefined;
    }
    if (isPoint(found)) return found;
  }
  return undefined;
}

/** Returns the obstacle if there is one, and throws if the element cannot be seen at all. */
export function approach(element: Element): Aim | Element {
  if (!isOnShow(element)) throw new Refusal('hidden');
  const surface = surfaceOf(element);
  let found = search(element, surface);
  if (isPoint(found)) return { point: found, scrolled: false, hoverFirst: false };
  for (const block of ALIGNMENTS) {
    bringIntoView(surface, block);
    found = search(element, surface);
    if (isPoint(found)) return { point: found, scrolled: true, hoverFirst: false };
  }
  const point = searchBetweenBars(
    surface,
    () => search(element, surface),
    () => drawnBox(surface),
  );
  if (point) return { point, scrolled: true, hoverFirst: false };
  bringIntoView(surface);
  found = search(element, surface);
  if (found instanceof Element) return found;
  throw new Refusal('hidden', 'is outside the part of the page that can be scrolled to');
}

export function aim(element: Element, max: number): Aim {
  const found = approach(element);
  if (!(found instanceof Element)) return found;
  const proxy = proxyOf(element, found);
  if (proxy) return aim(proxy, max);
  throw obstruction(element, found, max);
}

export function obstruction(element: Element, obstacle: Element, max: number): Refusal {
  const modal = document.querySelector(':modal');
  if (modal && !flatContains(modal, element)) return coveredBy(modal, element, max);
  if (flatClosest(element, (each: Element): boolean => matches(each, '[inert]')))
    return new Refusal('disabled', 'is in a part of the page that is inert');
  const ignoresPointer = flatContains(obstacle, element) && getComputedStyle(element).pointerEvents === 'none';
  if (!ignoresPointer) return coveredBy(obstacle, element, max);
  // An open menu can switch the pointer off for the rest of the page.
  const popup =
    getComputedStyle(document.body ?? element).pointerEvents === 'none' &&
    queryAll('[role=menu],[role=listbox],[role=dialog]').find(
      (each: Element): boolean => isPainted(each) && getComputedStyle(each).pointerEvents !== 'none',
    );
  return popup && !flatContains(popup, element)
    ? coveredBy(popup, element, max)
    : new Refusal('disabled', 'does not take pointer input');
}

/** Where to hover first, for an element that only shows then. */
export function aimAtTrigger(element: Element, max: number): Aim | undefined {
  const trigger = isPainted(element) || isRestyledInput(element) ? undefined : hoverTriggerOf(element);
  return trigger && !isOnShow(element) ? aim(trigger, max) : undefined;
}
