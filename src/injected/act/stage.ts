// Readies the page for a picture: shows what it is of, hides secrets, draws refs, and puts everything back.

import { areaOf, drawnBox, overlap, plainBox, viewport, type Box, type Point } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { queryAll } from '../dom/roots';
import { flatClosest, flatContains, flatParent } from '../dom/tree';
import type { Listed, Metrics, Placed } from '../generated/calls';
import { Reason } from '../see/outline';
import { named } from '../see/naming';
import { report } from '../see/locate';
import { elementWithId } from '../see/refs';
import { filledSecretFields } from '../see/secrets';
import { isOnShow, surfaceOf } from '../see/surface';
import { bringIntoView } from './bring';
import { Refusal } from './refusal';

/** A pane that fills less of the screen is a widget, and not where an app keeps its page. */
const MAIN_PANE_SHARE = 0.3;
const THINNEST_BAR = 16;
const IMAGES_WITHIN_MS = 2000;
/** A hidden view draws no frames. */
const FRAME_WITHIN_MS = 100;
const MOST_SCREENS_VISITED = 40;

let undo: (() => void)[] = [];

export function unstage(): void {
  for (const step of undo.reverse()) step();
  undo = [];
}

function restyle(element: Element, rules: Record<string, string>): void {
  const { style } = element as HTMLElement;
  for (const [name, value] of Object.entries({ transition: 'none', ...rules })) {
    const [before, priority] = [style.getPropertyValue(name), style.getPropertyPriority(name)];
    style.setProperty(name, value, 'important');
    undo.push((): void => style.setProperty(name, before, priority));
  }
}

function keepScroll(element: Element): void {
  const { scrollLeft: left, scrollTop: top } = element;
  undo.push((): void => element.scrollTo({ left, top, behavior: 'instant' }));
}

function metrics(): Metrics {
  const { scrollWidth = 0, scrollHeight = 0, clientWidth = 0 } = document.scrollingElement ?? {};
  // A page that runs from right to left starts at its right edge, and scrolls to negative numbers.
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const startsRight = writingMode === 'horizontal-tb' ? direction === 'rtl' : writingMode.endsWith('rl');
  return {
    scrollX: scrollX + (startsRight ? scrollWidth - clientWidth : 0),
    scrollY,
    width: innerWidth,
    height: innerHeight,
    pageWidth: Math.max(scrollWidth, 1),
    pageHeight: Math.max(scrollHeight, innerHeight),
    devicePixelRatio,
  };
}

export function maskSecrets(): Metrics {
  for (const field of filledSecretFields())
    if (field.type !== 'password') restyle(field, { '-webkit-text-security': 'disc' });
  return metrics();
}

function* lineOf(element: Element | undefined): Generator<Element> {
  for (; element; element = flatParent(element)) yield element;
}

function* pointsOver({ left, top, right, bottom }: Box, rows: number): Generator<Point> {
  for (let row = 0; row <= rows; row++) {
    const y = top + 1 + ((bottom - top - 2) * row) / rows;
    for (const x of [(left + right) / 2, left + 1, right - 1]) yield { x, y };
  }
}

/** How much of its content a pane keeps out of sight. */
function scrolledAway(pane: Element, side: 'height' | 'width'): number {
  const { overflowX, overflowY } = getComputedStyle(pane);
  const isPage = pane === document.documentElement;
  if (isPage || !/auto|scroll/.test(side === 'height' ? overflowY : overflowX) || pane === document.scrollingElement)
    return 0;
  return side === 'height' ? pane.scrollHeight - pane.clientHeight : pane.scrollWidth - pane.clientWidth;
}

/** Makes a pane larger, and everything around it by as much. A least size outranks a layout's other rules. */
function enlarge(pane: Element, side: 'height' | 'width', by: number): void {
  const sized = Array.from(lineOf(pane), (each: Element) => {
    const style = getComputedStyle(each);
    return { each, size: parseFloat(style[side]), isFixed: style.position === 'fixed' };
  });
  for (const { each } of sized) keepScroll(each);
  for (const { each, size, isFixed } of sized)
    restyle(each, { [`min-${side}`]: `${size + by}px`, ...(isFixed && { position: 'absolute' }) });
}

/** A picture that reaches beyond the viewport is laid out without them, so it must be measured without them. */
function removeScrollbars(): void {
  keepScroll(document.scrollingElement ?? document.documentElement);
  restyle(document.documentElement, { 'scrollbar-width': 'none' });
}

/** Lets the page grow by what an app's main pane keeps out of sight. */
export function unfoldPage(): Metrics {
  removeScrollbars();
  const screen = viewport();
  const shown = (pane: Element): number => areaOf(overlap(plainBox(pane), screen));
  const around = [...pointsOver({ ...screen, left: innerWidth / 4, right: innerWidth * 0.75 }, 4)];
  const panes = [...new Set(around.flatMap((point: Point): Element[] => [...lineOf(elementAt(point))]))];
  const [main] = panes
    .filter((pane: Element): boolean => scrolledAway(pane, 'height') > 1)
    .sort((a: Element, b: Element): number => shown(b) - shown(a));
  const isApp = metrics().pageHeight < innerHeight * 1.5;
  if (main && isApp && shown(main) >= MAIN_PANE_SHARE * areaOf(screen))
    enlarge(main, 'height', scrolledAway(main, 'height'));
  return metrics();
}

const atMost = (ms: number, work: Promise<unknown>): Promise<unknown> =>
  Promise.race([work, new Promise((done: (value: unknown) => void): unknown => setTimeout(done, ms))]);

/** Scrolls past a stretch of the page, so that what loads on sight does, and ends at the top. */
export async function visit(top: number, bottom: number): Promise<void> {
  const round = undo;
  const scrollAndDraw = async (y: number): Promise<void> => {
    // The call may have been given up, and the page put back.
    if (undo !== round) return;
    scrollTo({ top: y, behavior: 'instant' });
    for (let frame = 0; frame < 2; frame++) await atMost(FRAME_WITHIN_MS, new Promise(requestAnimationFrame));
  };
  if (metrics().pageHeight > innerHeight) {
    const end = Math.min(bottom, top + MOST_SCREENS_VISITED * innerHeight);
    for (let y = top; y < end; y += innerHeight) await scrollAndDraw(y);
    await scrollAndDraw(0);
  }
  await imagesIn({ left: 0, top: top - scrollY, right: innerWidth, bottom: bottom - scrollY });
}

function imagesIn(area: Box): Promise<unknown> {
  const loading = (queryAll('img') as HTMLImageElement[]).filter((image: HTMLImageElement): boolean => {
    const { top, bottom } = plainBox(image);
    return !image.complete && image.checkVisibility() && bottom >= area.top && top <= area.bottom;
  });
  return atMost(IMAGES_WITHIN_MS, Promise.allSettled(loading.map((image): Promise<void> => image.decode())));
}

/** Fades out the bars that stay put while the page scrolls, where they lie over `surface`. */
function uncover(surface: Element): void {
  const box = overlap(drawnBox(surface), viewport());
  const bars = new Set<Element | undefined>();
  const isBar = (each: Element): boolean =>
    /fixed|sticky/.test(getComputedStyle(each).position) && !flatContains(each, surface);
  for (const point of pointsOver(box, Math.ceil((box.bottom - box.top) / THINNEST_BAR))) {
    const top = elementAt(point);
    if (top && !flatContains(surface, top)) bars.add(flatClosest(top, isBar));
  }
  for (const bar of bars) if (bar) restyle(bar, { opacity: '0' });
}

/** Brings all of an element into view, and gives what it is and its opposite corners. */
export async function placeForPicture(element: Element, max: number): Promise<Placed> {
  if (!isOnShow(element)) throw new Refusal('hidden');
  const surface = surfaceOf(element);
  bringIntoView(surface, 'nearest');
  for (const pane of lineOf(flatParent(surface))) {
    const { left, top, right, bottom } = drawnBox(surface);
    const lacking = { height: bottom - top - pane.clientHeight, width: right - left - pane.clientWidth };
    for (const side of ['height', 'width'] as const)
      if (lacking[side] > 0 && scrolledAway(pane, side) > 0) enlarge(pane, side, lacking[side]);
  }
  const size = drawnBox(surface);
  if (size.bottom - size.top > innerHeight || size.right - size.left > innerWidth) removeScrollbars();
  bringIntoView(surface, 'nearest');
  await imagesIn(overlap(drawnBox(surface), viewport()));
  uncover(surface);
  const { left, top, right, bottom } = drawnBox(surface);
  const described = named(element, Reason.Control, max);
  return { found: report([described])[0], from: { x: left, y: top }, to: { x: right, y: bottom } };
}

function isSeeThrough(element: Element): boolean {
  const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
  const isBlank = backgroundColor === 'rgba(0, 0, 0, 0)' && backgroundImage === 'none';
  return opacity === '0' || (isBlank && !element.matches('img,canvas,video,iframe,embed,object'));
}

function isOnTop(surface: Element, box: Box, wholePage: boolean): boolean {
  const shown = overlap(box, viewport());
  if (areaOf(shown) === 0) {
    const hides = (pane: Element): boolean =>
      scrolledAway(pane, 'height') + scrolledAway(pane, 'width') > 0 && areaOf(overlap(box, plainBox(pane))) === 0;
    return wholePage && !flatClosest(surface, hides);
  }
  const takesPointer = (each: Element): boolean => getComputedStyle(each).pointerEvents !== 'none';
  const found = flatClosest(surface, takesPointer) ?? surface;
  return [...pointsOver(shown, 2)].some(({ x, y }: Point): boolean => {
    const stack = (found.getRootNode() as Document | ShadowRoot).elementsFromPoint(x, y);
    const depth = stack.findIndex((each: Element): boolean => flatContains(found, each));
    return depth >= 0 && stack.slice(0, depth).every(isSeeThrough);
  });
}

export function drawRefs(listed: Listed[], wholePage: boolean): void {
  const layer = document.createElement('div');
  layer.popover = 'manual';
  layer.style.cssText = 'all:initial;position:absolute;left:0;top:0;pointer-events:none';
  const root = layer.attachShadow({ mode: 'closed' });
  for (const { id, ref } of listed) {
    const element = elementWithId(id);
    const surface = element && surfaceOf(element);
    const box = surface && drawnBox(surface);
    if (!box || !isOnTop(surface, box, wholePage)) continue;
    const frame = root.appendChild(document.createElement('div'));
    frame.style.cssText = `position:absolute;left:${box.left + scrollX}px;top:${box.top + scrollY}px;width:${box.right - box.left}px;height:${box.bottom - box.top}px;outline:1.5px solid #d6006e`;
    const tag = frame.appendChild(document.createElement('span'));
    tag.style.cssText = `position:absolute;left:-1px;top:${box.top < 12 ? 0 : -12}px;padding:0 2px;background:#d6006e;color:#fff;font:bold 11px/12px monospace`;
    tag.textContent = ref;
  }
  document.documentElement.append(layer);
  layer.showPopover();
  undo.push((): void => layer.remove());
}
