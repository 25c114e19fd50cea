// A code that is entered in a row of boxes, one character in each.

import { flatParent } from '../dom/tree';

export interface Boxes {
  /** The row as it now is, from the box that was named. */
  now(): HTMLInputElement[];
  /** Whether the markup says that they hold one character. If not, only the page moving the focus on shows it. */
  declared: boolean;
}

const WIDEST_BOX = 80;
const DEEPEST_ROW = 4;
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
    if (start >= 0 && all().length - start >= length) return { now: () => all().slice(start), declared };
  }
  return undefined;
}
