// Lists that a page draws itself, whose options are clicked.

import { referencedBy } from '../dom/label';
import { folded } from '../see/matching';
import { remembered, type Named } from '../see/naming';
import type { Candidate } from '../see/outline';
import { identifyAlone } from '../see/refs';
import { isListed, surveyWithin } from '../see/survey';
import { meant } from './pointer';
import { Refusal } from './refusal';

const OPENERS = '[role=combobox],[aria-haspopup]:not([aria-haspopup=false])';
const MOST_NAMED = 12;

/** Refuses anything that is no list, so that `select` never presses an ordinary button. */
export function isClosedList(element: Element): boolean {
  const opener = meant(element, OPENERS);
  if (!opener && !meant(element, '[role=listbox]')) throw new Refusal('unsuitable', 'is not a list; use click');
  return !!opener && opener.ariaExpanded !== 'true';
}

/** The number of the option, or undefined if the page does not say where the list's options are. */
export function optionOf(element: Element, label: string, max: number): number | undefined {
  const opener = meant(element, OPENERS) ?? element;
  const places = [element, ...referencedBy(opener, 'aria-controls'), ...referencedBy(opener, 'aria-owns')];
  const candidates = places.flatMap((place: Element): Candidate[] => surveyWithin(place).candidates.filter(isListed));
  const named = candidates.map((each: Candidate): Named => remembered(each, max));
  const options = named.filter(({ role }: Named): boolean => role === 'option' || role.startsWith('menuitem'));
  if (options.length === 0) return undefined;
  const option =
    options.find(({ name }: Named): boolean => name === label) ??
    options.find(({ name }: Named): boolean => folded(name) === folded(label));
  if (option) return identifyAlone(option.element);
  const names = options.slice(0, MOST_NAMED).map(({ name }: Named): string => JSON.stringify(name));
  throw new Refusal('invalid', `has no option ${JSON.stringify(label)}; it shows ${names.join(', ')}`);
}
