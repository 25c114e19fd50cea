// Sliders and spin buttons, which are set with their keys: many apps hear of a new value only then.

import { isPainted, plainBox } from '../dom/geometry';
import { attribute, matches, textContent } from '../dom/tree';
import { drawingOf } from '../see/drawing';
import { announce } from './picker';
import { Refusal } from './refusal';

/** What one press moved it by, once that is known. */
interface Stepping {
  element: Element;
  wanted: number;
  arrow?: number;
  page?: number;
  last?: { key: string; from: number };
  /** Some take only the left and right arrows. */
  sideways?: boolean;
  moved?: boolean;
  /** What the page draws in place of a hidden range input that is to change, and how that looked. */
  drawn?: { widget: Element; looks: string };
}

export const STEPPERS = ':is([role=slider],[role=spinbutton]):not(input)';

/** A page key is usually worth this many arrow keys. */
const ARROWS_PER_PAGE = 10;
const MOST_PARTS = 200;

let stepping: Stepping | undefined;

const numberIn = (text: string | null): number => (text?.trim() ? Number(text) : NaN);
export const amountNow = (element: Element): number =>
  element instanceof HTMLInputElement ? element.valueAsNumber : numberIn(attribute(element, 'aria-valuenow'));

const boundsOf = (element: Element): number[] =>
  ['aria-valuemin', 'aria-valuemax'].map((name: string): number => numberIn(attribute(element, name)));

export function isOutOfBounds(element: Element, given: string): boolean {
  const [least, most] = boundsOf(element);
  return numberIn(given) < least || numberIn(given) > most;
}

/** Returns the number that `given` spells, or refuses it. */
export function amountFor(element: Element, given: string): number {
  const [wanted, [least, most]] = [numberIn(given), boundsOf(element)];
  if (Number.isFinite(wanted) && !isOutOfBounds(element, given)) return wanted;
  throw new Refusal('invalid', `takes one number${least <= most ? ` from ${least} to ${most}` : ''}`);
}

export function beginStepping(element: Element, wanted: number): void {
  stepping = { element, wanted };
}

function slideTo(range: HTMLInputElement, amount: number): void {
  if (amount === range.valueAsNumber) return;
  range.valueAsNumber = amount;
  announce(range, 'input');
}

export function endStepping(): void {
  stepping = undefined;
}

/** Leaves out classes, which change with the focus. */
function looksOf(widget: Element): string {
  const parts = [...Element.prototype.querySelectorAll.call(widget, ':not(input)')].slice(0, MOST_PARTS);
  const places = [widget, ...parts].map((part: Element): string => {
    const { left, top, right, bottom } = plainBox(part);
    return `${left + scrollX} ${top + scrollY} ${right - left} ${bottom - top} ${attribute(part, 'style')}`;
  });
  return `${places.join()} ${textContent(widget)}`;
}

/** The input takes any value, whether or not the page hears of it. Only its drawing tells. */
export const thumbStayed = (): boolean => !!stepping?.drawn && looksOf(stepping.drawn.widget) === stepping.drawn.looks;

/** Leaves the last step to a key. */
export function slideNear(range: HTMLInputElement, wanted: number): void {
  const widget = wanted === range.valueAsNumber ? undefined : drawingOf(range);
  const isTraceable = widget && matches(widget, ':has(:not(input)):not(:has(canvas))');
  stepping = { element: range, wanted, drawn: isTraceable ? { widget, looks: looksOf(widget) } : undefined };
  slideTo(range, wanted - Math.sign(wanted - range.valueAsNumber) * (Number(range.step) || 1));
}

/** For a page that ignores the keys, or that waits for the thumb to be let go. */
function letGo({ element: range, wanted, moved }: Stepping): void {
  if (!(range instanceof HTMLInputElement)) return;
  if (!moved) slideTo(range, wanted);
  if (!isPainted(range) || drawingOf(range)) return;
  const [{ left, right, top, bottom }, least] = [plainBox(range), Number(range.min)];
  const clientX = left + ((right - left) * (wanted - least)) / (Number(range.max || 100) - least || 1);
  const at = { clientX, clientY: (top + bottom) / 2, bubbles: true, composed: true };
  range.dispatchEvent(new PointerEvent('pointerup', at));
  range.dispatchEvent(new MouseEvent('mouseup', at));
}

function keyFor(state: Stepping): string | undefined {
  const now = amountNow(state.element);
  if (state.last) {
    state[state.last.key.startsWith('Page') ? 'page' : 'arrow'] = Math.abs(now - state.last.from);
    state.moved ||= now !== state.last.from;
  }
  if (state.arrow === 0 && !state.moved && !state.sideways && attribute(state.element, 'role') !== 'spinbutton')
    [state.arrow, state.sideways] = [undefined, true];
  const { wanted, arrow, page } = state;
  const gap = Math.abs(wanted - now);
  if (!(gap > (arrow ?? 0) / 2 + 1e-9) || arrow === 0) return undefined;
  const byPage =
    arrow !== undefined && (page === undefined ? gap >= ARROWS_PER_PAGE * arrow : page > arrow && gap >= page);
  const [more, less] = state.sideways && !byPage ? ['Right', 'Left'] : ['Up', 'Down'];
  state.last = { key: `${byPage ? 'Page' : 'Arrow'}${wanted > now ? more : less}`, from: now };
  return state.last.key;
}

/** The key that brings it nearer, if any does. */
export function nextStep(): string | undefined {
  const key = stepping && keyFor(stepping);
  if (stepping && !key) letGo(stepping);
  return key;
}
