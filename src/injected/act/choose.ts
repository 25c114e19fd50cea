// Chooses options in a select, whose list is drawn where no pointer of ours can reach.

import { isDisabled } from '../aria/state';
import { flatContains, flatParent } from '../dom/tree';
import { isOnShow } from '../see/surface';
import { approach, obstruction } from './aim';
import { namedBy, startedBy, theOne } from './options';
import { announce } from './picker';
import { Refusal } from './refusal';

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
  announce(select, 'input', 'change');
}
