// Whether anybody can see a text. Pages plant instructions where nobody can, but in doubt a text is kept.

import type { Pseudo } from '../dom/counter';
import { areaOf, contentsOf, isVisible, overlap, plainBox, type Box } from '../dom/geometry';
import { Memo } from '../dom/memo';
import { pseudoText } from '../dom/pseudo-text';
import { firstElement, flatClosest, flatParent, matches, nextElement, tagOf } from '../dom/tree';

/** How an element's own text is drawn. */
export interface Ink {
  legible: boolean;
  keepsLines: boolean;
  keepsSpaces: boolean;
  transform: string;
}

/** In CSS pixels. */
const SMALLEST_FONT = 3;
const FARTHEST_INDENT = -500;
/** Summed over red, green and blue. */
const LEAST_CONTRAST = 12;
const FAINTEST = 0.05;
const MOST_NEIGHBOURS = 40;
const PICTURES = 'img,canvas,video,svg,picture';

type Colour = [red: number, green: number, blue: number, alpha: number];

const backdrops = new Memo<Colour | null>();

/** Null for a colour space other than sRGB, which is not compared. */
function colourOf(computed: string): Colour | null {
  if (!computed.startsWith('rgb')) return null;
  const [red, green, blue, alpha = 1] = computed.match(/[\d.]+/g)!.map(Number);
  return [red, green, blue, alpha];
}

/** The plain colour behind an element's text. Null if it is anything less simple. */
function backdropOf(element: Element | undefined): Colour | null {
  if (!element)
    return /dark/.test(getComputedStyle(document.documentElement).colorScheme) || window !== top
      ? null
      : [255, 255, 255, 1];
  return backdrops.get(element, (): Colour | null => {
    const { backgroundColor } = getComputedStyle(element);
    if (backgroundColor === 'rgba(0, 0, 0, 0)') return backdropOf(flatParent(element));
    const colour = colourOf(backgroundColor);
    return colour?.[3] === 1 ? colour : null;
  });
}

const isAlike = (a: Colour, b: Colour | null): boolean =>
  !!b && Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) + Math.abs(a[2] - b[2]) < LEAST_CONTRAST;

/** Whether a neighbour of `level` for which `counts` holds lies under or over `box`. */
function isOverlapped(level: Element, box: Box, counts: (neighbour: Element) => boolean): boolean {
  const parent = flatParent(level);
  let neighbour = parent && firstElement(parent);
  for (let left = MOST_NEIGHBOURS; neighbour && left > 0; neighbour = nextElement(neighbour), left--) {
    if (neighbour !== level && areaOf(overlap(plainBox(neighbour), box)) > areaOf(box) / 4 && counts(neighbour))
      return true;
  }
  return false;
}

const holdsPicture = (element: Element): boolean =>
  matches(element, PICTURES) || !!Element.prototype.querySelector.call(element, PICTURES);

const paintsMore = (element: Element): boolean =>
  ['', '::before', '::after'].some((pseudo: string): boolean => {
    const { backgroundImage, backgroundColor, content, boxShadow } = getComputedStyle(element, pseudo);
    if (pseudo === '') return backgroundImage !== 'none' || boxShadow.includes('inset');
    return content !== 'none' && (backgroundImage !== 'none' || backgroundColor !== 'rgba(0, 0, 0, 0)');
  });

/** Looks at all that could be painted between the text and the colour behind it, and trusts no memo. */
function vanishesInto(colour: Colour, element: Element): boolean {
  const box = plainBox(element);
  for (let level: Element | undefined = element; level; level = flatParent(level)) {
    const { backgroundColor, mixBlendMode } = getComputedStyle(level);
    if (mixBlendMode !== 'normal' || paintsMore(level)) return false;
    if (backgroundColor !== 'rgba(0, 0, 0, 0)') return isAlike(colour, colourOf(backgroundColor));
    if (isOverlapped(level, box, (): boolean => true)) return false;
  }
  return true;
}

/** Transparent letters may be filled with a background, or stand for those in a picture, as a terminal's do. */
function showsThrough(element: Element): boolean {
  const box = plainBox(element);
  return !!flatClosest(
    element,
    (level: Element): boolean =>
      getComputedStyle(level).backgroundClip.includes('text') || isOverlapped(level, box, holdsPicture),
  );
}

function hasVisibleColour(element: Element, style: CSSStyleDeclaration): boolean {
  const colour = element instanceof SVGElement ? null : colourOf(style.webkitTextFillColor);
  if (!colour || (colour[3] > FAINTEST && !isAlike(colour, backdropOf(element)))) return true;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return true;
  return colour[3] > FAINTEST ? !vanishesInto(colour, element) : showsThrough(element);
}

export function inkOf(element: Element, style: CSSStyleDeclaration): Ink {
  const collapse = style.getPropertyValue('white-space-collapse');
  return {
    legible:
      parseFloat(style.fontSize) >= SMALLEST_FONT &&
      !(parseFloat(style.textIndent) < FARTHEST_INDENT) &&
      hasVisibleColour(element, style),
    keepsLines: collapse !== 'collapse',
    keepsSpaces: collapse === 'preserve' || collapse === 'break-spaces',
    transform: style.textTransform,
  };
}

/** `text` as it is drawn: a page can mask any text as it does a password. */
export const asDrawn = (text: string, style: CSSStyleDeclaration): string =>
  style.getPropertyValue('-webkit-text-security') === 'none' ? text : text.replace(/\S/gu, '•');

/** Whether a transparent element is on its way in, or waits to be scrolled to. */
export function fadesIn(element: Element, style: CSSStyleDeclaration): boolean {
  if (
    Element.prototype.getAnimations.call(element).some(({ playState }: Animation): boolean => playState === 'running')
  )
    return true;
  const { top, bottom } = plainBox(element);
  const canMove =
    /[1-9]/.test(style.transitionDuration) ||
    style.animationName !== 'none' ||
    style.transform !== 'none' ||
    style.willChange !== 'auto';
  return (
    canMove && (top > 0.8 * innerHeight || bottom < 0) && style.position !== 'fixed' && style.position !== 'absolute'
  );
}

export const isTransparent = (style: CSSStyleDeclaration): boolean => Number(style.opacity) <= FAINTEST;

function isBeyondEdge(element: Element, { right, bottom }: Box, style: CSSStyleDeclaration): boolean {
  const isScrolled = (pane: Element): boolean =>
    pane !== document.scrollingElement && (pane.scrollTop !== 0 || pane.scrollLeft !== 0);
  return (
    (bottom + scrollY < 0 || (right + scrollX < 0 && style.direction === 'ltr')) && !flatClosest(element, isScrolled)
  );
}

/** Whether an element's text has been shrunk to nothing, or put where no scrolling reaches. */
export function isOutOfSight(element: Element, style: CSSStyleDeclaration): boolean {
  const own = plainBox(element);
  const { left, top, right, bottom } = areaOf(own) >= SMALLEST_FONT ? own : contentsOf(element).getBoundingClientRect();
  // A section whose layout the browser has put off has no boxes yet.
  if (bottom - top < SMALLEST_FONT / 2 || right - left < 1)
    return Element.prototype.checkVisibility.call(element, { contentVisibilityAuto: true });
  return isBeyondEdge(element, { left, top, right, bottom }, style);
}

/** Of an element that is not painted: it has no box of its own, or is about to fade in. */
export function showsItsText(element: Element, isParentUnseen: boolean): boolean {
  const style = getComputedStyle(element);
  if (style.visibility !== 'visible' || isParentUnseen) return false;
  return style.display === 'contents' || (isVisible(element) && (!isTransparent(style) || fadesIn(element, style)));
}

/** A chart keeps its figures for screen readers in a speck of a box beside it. */
export function describesChart(element: Element): boolean {
  const isChart = (each: Element): boolean => areaOf(plainBox(each)) > 100 * 100;
  const parent = flatParent(element);
  return (
    !!parent &&
    tagOf(parent) !== 'body' &&
    [...Element.prototype.querySelectorAll.call(parent, 'canvas,svg')].some(isChart)
  );
}

/** The words that a style sheet draws before or after an element. Bullets, quotes and icons are none. */
export function legiblePseudoText(element: Element, pseudo: Pseudo): string {
  const text = pseudoText(element, pseudo);
  if (!/[\p{L}\p{N}\p{Sc}]/u.test(text)) return '';
  const style = getComputedStyle(element, pseudo);
  return !isTransparent(style) && inkOf(element, style).legible && !isBeyondEdge(element, plainBox(element), style)
    ? text
    : '';
}
