// Sliders and spin buttons that a page draws itself, which are set with the keys that ARIA gives them.

import { attribute } from '../dom/tree';
import { Refusal } from './refusal';

/** What one press moved it by, once that is known. */
interface Stepping {
  element: Element;
  wanted: number;
  arrow?: number;
  page?: number;
  last?: { key: string; from: number };
}

/** A page key is usually worth this many arrow keys. */
const ARROWS_PER_PAGE = 10;

let stepping: Stepping | undefined;

const numberIn = (text: string | null): number => (text?.trim() ? Number(text) : NaN);
export const amountNow = (element: Element): number => numberIn(attribute(element, 'aria-valuenow'));

/** Returns the number that `given` spells, or refuses it. */
export function amountFor(element: Element, given: string): number {
  const [wanted, least, most] = [given, attribute(element, 'aria-valuemin'), attribute(element, 'aria-valuemax')].map(
    numberIn,
  );
  if (Number.isFinite(wanted) && !(wanted < least) && !(wanted > most)) return wanted;
  throw new Refusal('invalid', `takes one number${least <= most ? ` from ${least} to ${most}` : ''}`);
}

export function beginStepping(element: Element, wanted: number): void {
  stepping = { element, wanted };
}

function keyFor(state: Stepping): string | undefined {
  const now = amountNow(state.element);
  if (state.last) state[state.last.key.startsWith('Page') ? 'page' : 'arrow'] = Math.abs(now - state.last.from);
  const { wanted, arrow, page } = state;
  const gap = Math.abs(wanted - now);
  if (!(gap > (arrow ?? 0) / 2 + 1e-9) || arrow === 0) return undefined;
  const byPage =
    arrow !== undefined && (page === undefined ? gap >= ARROWS_PER_PAGE * arrow : page > arrow && gap >= page);
  state.last = { key: `${byPage ? 'Page' : 'Arrow'}${wanted > now ? 'Up' : 'Down'}`, from: now };
  return state.last.key;
}

/** The key that brings it nearer, if any does. The page gets a task in which to show the last one. */
export const nextStep = (): Promise<string | undefined> =>
  new Promise(
    (done: (key: string | undefined) => void): void => void setTimeout((): void => done(stepping && keyFor(stepping))),
  );
