// The fields that a person could fill, and what they say of themselves.

import { isPainted, isTiny, plainBox } from '../../dom/geometry';
import { labelsOf } from '../../dom/label';
import { queryAll } from '../../dom/roots';
import { flatClosest, matches, textContent } from '../../dom/tree';
import { isDisabled } from '../../aria/state';
import { oneLine, wordsOf } from '../../dom/wording';

export const declares = (input: HTMLInputElement, token: string): boolean =>
  (input.getAttribute('autocomplete') ?? '').toLowerCase().split(/\s+/).includes(token);
export const inputs = (): HTMLInputElement[] =>
  queryAll('input').filter((each: Element): each is HTMLInputElement => each instanceof HTMLInputElement);

/** A field that is transparent, tiny or parked off the page is a trap for form fillers, or belongs to a later step. */
export function isOnShow(input: HTMLInputElement): boolean {
  const box = plainBox(input);
  return (
    isPainted(input) &&
    !isTiny(box) &&
    box.right + scrollX > 0 &&
    box.bottom + scrollY > 0 &&
    innerWidth > 1 &&
    innerHeight > 1 &&
    !flatClosest(input, (each: Element): boolean => matches(each, '[inert]'))
  );
}

export function wordsAbout(input: HTMLInputElement): string {
  const texts = [input.name, input.id, input.placeholder, input.ariaLabel ?? '', ...labelsOf(input).map(textContent)];
  return texts.map((text: string): string => wordsOf(oneLine(text, 120))).join(' ');
}

export const isOffered = (input: HTMLInputElement): boolean => isOnShow(input) && !isDisabled(input);
