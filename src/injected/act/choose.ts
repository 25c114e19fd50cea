// Chooses options in a select, whose list is drawn where no pointer of ours can reach.

import { isDisabled } from '../aria/state';
import { flatContains, flatParent } from '../dom/tree';
import { folded } from '../see/matching';
import { isOnShow } from '../see/surface';
import { approach, obstruction } from './aim';
import { announce } from './picker';
import { Refusal } from './refusal';

const MOST_NAMED = 12;

function optionFor(select: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const options = [...select.options];
  const tests: ((option: HTMLOptionElement) => boolean)[] = [
    ({ label }: HTMLOptionElement): boolean => label === wanted,
    ({ value }: HTMLOptionElement): boolean => value === wanted,
    ({ label }: HTMLOptionElement): boolean => folded(label) === folded(wanted),
  ];
  for (const test of tests) {
    const found = options.filter(test);
    const enabled = found.find((option: HTMLOptionElement): boolean => !option.matches(':disabled'));
    if (enabled) return enabled;
    if (found.length > 0)
      throw new Refusal('invalid', `has the option ${JSON.stringify(found[0].label)}, but it is disabled`);
  }
  const similar = options.filter(({ label }: HTMLOptionElement): boolean => folded(label).includes(folded(wanted)));
  const offered = similar.length > 0 ? similar : options;
  const names = offered.slice(0, MOST_NAMED).map(({ label }: HTMLOptionElement): string => JSON.stringify(label));
  throw new Refusal(
    'invalid',
    `has no option ${JSON.stringify(wanted)}; it has ${names.join(', ') || 'none'}${offered.length > MOST_NAMED ? ` and ${offered.length - MOST_NAMED} more` : ''}`,
  );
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
