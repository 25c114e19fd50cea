// A code that is entered in a row of boxes, one character in each.

import { focusedElement } from '../dom/roots';
import { flatParent } from '../dom/tree';

export interface Boxes {
  /** The row as it now is, from the box that was named. */
  now(): HTMLInputElement[];
  /** Whether they plainly hold one character each. If not, only the page moving the focus on shows it. */
  declared: boolean;
  /** Set once the page has left the focus where it was. */
  staysPut?: boolean;
}

const WIDEST_BOX = 80;
const DEEPEST_ROW = 4;
const ADVANCES_WITHIN_MS = 120;
export const SHORTEST_CODE = 4;

const isNarrow = (input: HTMLInputElement): boolean => input.offsetWidth > 0 && input.offsetWidth < WIDEST_BOX;
const isDeclared = (input: HTMLInputElement): boolean =>
  input.maxLength === 1 || (input.autocomplete === 'one-time-code' && isNarrow(input));

/** The row that starts with `first`, if it has room for `length` characters. */
export function boxesFrom(first: Element, length: number): Boxes | undefined {
  if (length < 2 || !(first instanceof HTMLInputElement)) return undefined;
  const [declared, { type, offsetWidth }] = [isDeclared(first), first];
  if (!declared && (length < SHORTEST_CODE || !isNarrow(first))) return undefined;
  const isBox = (each: HTMLInputElement): boolean =>
    isDeclared(each) || (each.type === type && isNarrow(each) && Math.abs(each.offsetWidth - offsetWidth) <= 2);
  for (let row = flatParent(first), steps = 0; row && steps < DEEPEST_ROW; row = flatParent(row), steps++) {
    const all = (): HTMLInputElement[] => [...row!.querySelectorAll('input')].filter(isBox);
    const start = all().indexOf(first);
    const now = (): HTMLInputElement[] => all().slice(start);
    if (start < 0 || now().length < length) continue;
    const fitsExactly = start === 0 && now().length === length;
    const unlocksInTurn = now().every((box: HTMLInputElement): boolean => box === first || box.disabled);
    return { now, declared: declared || (fitsExactly && (length > SHORTEST_CODE || unlocksInTurn)) };
  }
  return undefined;
}

/** A page that moves the focus on a moment later would move it from under the next character. */
export async function letAdvance(boxes: Boxes, from: number): Promise<void> {
  const box = boxes.now()[from];
  if (boxes.staysPut || !box || focusedElement() !== box) return;
  await new Promise((done: (reason: unknown) => void): void => {
    box.addEventListener('blur', done, { once: true });
    AbortSignal.timeout(ADVANCES_WITHIN_MS).onabort = done;
  });
  boxes.staysPut = focusedElement() === box;
}
