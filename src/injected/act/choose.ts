// Chooses options in a select, whose list is drawn where no pointer of ours can reach.

import { isDisabled } from '../aria/state';
import { isSecretField } from '../dom/secret';
import { flatContains, flatParent } from '../dom/tree';
import type { Kept } from '../generated/calls';
import { isOnShow } from '../see/surface';
import { approach, obstruction } from './aim';
import { namedBy, startedBy, theOne } from './options';
import { announce } from './picker';
import { follow } from './redrawn';
import { Refusal } from './refusal';

let choice: { select: () => HTMLSelectElement | undefined; values: string } | undefined;

const valuesIn = ({ selectedOptions }: HTMLSelectElement): string =>
  JSON.stringify(Array.from(selectedOptions, ({ value }: HTMLOptionElement): string => value));

function optionFor(select: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const choices = Array.from(select.options, (option: HTMLOptionElement) => ({
    option,
    label: option.label,
    group: option.closest('optgroup')?.label ?? '',
    value: option.value,
    disabled: option.matches(':disabled'),
  }));
  const whole = namedBy(choices, wanted);
  const found = whole.length > 0 ? whole : startedBy(choices, wanted);
  // A list that depends on another hides the options that do not apply.
  const offered = found.filter(({ option }): boolean => !option.closest('option[hidden],optgroup[hidden]'));
  return theOne(offered.length > 0 ? offered : found, choices, wanted).option;
}

export function optionsFor(select: HTMLSelectElement, wanted: string[], max: number): Set<HTMLOptionElement> {
  if (isDisabled(select)) throw new Refusal('disabled');
  // A page may hide the real list and draw its own over it.
  const found = isOnShow(select) ? approach(select) : undefined;
  const wrapper = flatParent(select);
  if (found instanceof Element && !(wrapper && wrapper !== document.body && flatContains(wrapper, found)))
    throw obstruction(select, found, max);
  if (!select.multiple && wanted.length !== 1) throw new Refusal('invalid', 'takes exactly one option');
  return new Set(wanted.map((each: string): HTMLOptionElement => optionFor(select, each)));
}

export function choose(select: HTMLSelectElement, chosen: Set<HTMLOptionElement>): void {
  select.focus({ preventScroll: true });
  if (select.multiple) for (const option of select.options) option.selected = chosen.has(option);
  else [...chosen][0].selected = true;
  choice = { select: follow(select), values: valuesIn(select) };
  announce(select, 'input', 'change');
}

/** What the select shows, if the page has put the choice back or made another. */
export function chosenInstead(max: number): Kept | undefined {
  const select = choice?.select();
  if (!select || valuesIn(select) === choice!.values) return undefined;
  const labels = Array.from(select.selectedOptions, ({ label }: HTMLOptionElement): string => label);
  return isSecretField(select) ? {} : { value: labels.join(', ').slice(0, max + 1) };
}

export function endChoice(): void {
  choice = undefined;
}
