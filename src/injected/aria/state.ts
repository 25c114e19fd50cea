// What an element holds, and the states it is in.

import { entryOf, isEditingHost, isField } from '../dom/field';
import { isSecretField } from '../dom/secret';
import { activeIn, attribute, flatParent, matches, rootOf, tagOf, textContent } from '../dom/tree';
import { isBlank, oneLine } from '../dom/wording';
import { classStates, looksChecked } from './looks';
import { plainText } from '../text/reader';

const CHECKABLE = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const RANGES = new Set(['slider', 'spinbutton', 'scrollbar', 'progressbar', 'meter']);
const TEXTUAL = new Set(['textbox', 'searchbox', 'combobox']);
const CHOICES = new Set(['link', 'button', 'clickable', 'row', 'tab', 'option', 'menuitem', 'treeitem']);
const LISTED_OPTIONS = 8;

export const isCheckable = (role: string): boolean => CHECKABLE.has(role);
const isTrue = (value: string | null): boolean => value !== null && value.toLowerCase() === 'true';

function checkedness(element: Element): string {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    if (element.indeterminate && element.type === 'checkbox') return 'mixed';
    return element.checked ? 'checked' : 'unchecked';
  }
  const checked = attribute(element, 'aria-checked');
  if (checked === 'mixed') return 'mixed';
  return (checked === null ? looksChecked(element) : isTrue(checked)) ? 'checked' : 'unchecked';
}

function amountOf(element: Element): string {
  const spoken = attribute(element, 'aria-valuetext');
  if (spoken) return spoken;
  if (isField(element)) return element.value;
  const isGauge =
    element instanceof HTMLMeterElement || (element instanceof HTMLProgressElement && element.position >= 0);
  return attribute(element, 'aria-valuenow') ?? (isGauge ? String(element.value) : '');
}

const chosenIn = (listbox: Element, max: number): string =>
  Array.from(Element.prototype.querySelectorAll.call(listbox, '[role=option][aria-selected=true]'))
    .slice(0, max)
    .map((option) => plainText(option, max))
    .join(', ');

function shownValue(element: Element, role: string, max: number): string {
  if (RANGES.has(role)) return oneLine(amountOf(element), max);
  if (isField(element)) return entryOf(element);
  if (role === 'listbox') return chosenIn(element, max);
  // A combobox may hold its open list, which is not what it shows as chosen.
  if (role === 'combobox')
    return oneLine(
      plainText(element, max, (each) => matches(each, '[role=listbox]')),
      max,
    );
  return TEXTUAL.has(role) || isEditingHost(element) ? plainText(element, max) : '';
}

/** What `element` holds, in at most `max + 1` characters. Of a secret, only whether there is one. */
export function valueOf(element: Element, role: string, max: number): string | undefined {
  if (
    CHECKABLE.has(role) ||
    (element instanceof HTMLInputElement && CHECKABLE.has(element.type)) ||
    attribute(element, 'aria-checked')
  )
    return checkedness(element);
  if (role === 'link') return undefined;
  if (isSecretField(element)) return (isField(element) ? element.value : textContent(element)) ? 'filled' : 'empty';
  return shownValue(element, role, max).slice(0, max + 1) || undefined;
}

/** The first choices that a `select` offers, then how many more there are. */
export function optionsOf(element: Element, max: number): string[] | undefined {
  if (!(element instanceof HTMLSelectElement)) return undefined;
  const { options } = element;
  const labels: string[] = [];
  let at = 0;
  // A last entry that says "+1 more" would be no shorter than the choice it stands for.
  for (; at < options.length && (labels.length < LISTED_OPTIONS || at === options.length - 1); at++) {
    const { label, hidden, parentElement: group } = options[at];
    const hasTwin =
      group instanceof HTMLOptGroupElement &&
      [...options].some((other: HTMLOptionElement): boolean => other !== options[at] && other.label === label);
    if (!hidden && !isBlank(label)) labels.push(oneLine(hasTwin ? `${group.label}: ${label}` : label, max));
  }
  if (at < options.length) labels.push(`+${options.length - at} more`);
  return labels.length > 0 ? labels : undefined;
}

/** Whether `element` is disabled: natively, by its fieldset, or by `aria-disabled` on it or around it. */
export function isDisabled(element: Element): boolean {
  if (matches(element, ':disabled') || isTrue(attribute(element, 'aria-disabled'))) return true;
  for (let from: Element | undefined = element; from;) {
    if (Element.prototype.closest.call(from, '[aria-disabled=true]')) return true;
    const root = rootOf(from);
    from = root instanceof ShadowRoot ? root.host : undefined;
  }
  return false;
}

/** Whether `element` shows a value that cannot be edited. */
export function isReadonly(element: Element): boolean {
  if (isTrue(attribute(element, 'aria-readonly'))) return true;
  // The attribute means nothing on the other kinds of input.
  return (
    attribute(element, 'readonly') !== null &&
    matches(
      element,
      'textarea, input:not([type=checkbox], [type=radio], [type=range], [type=color], [type=file], [type=button], [type=submit])',
    )
  );
}

function expansionOf(element: Element): string | undefined {
  const expanded = attribute(element, 'aria-expanded');
  if (expanded === 'true' || expanded === 'false') return expanded === 'true' ? 'expanded' : 'collapsed';
  const details = tagOf(element) === 'summary' && flatParent(element);
  if (details instanceof HTMLDetailsElement) return details.open ? 'expanded' : 'collapsed';
  return undefined;
}

// `:focus` stops matching while the window is in the background.
const isFocused = (element: Element): boolean => activeIn(rootOf(element)) === element && tagOf(element) !== 'body';

/** A field that takes no pointer still takes keys, and an open menu may switch the pointer off for the whole page. */
export const ignoresPointer = (element: Element, role: string): boolean =>
  (CHOICES.has(role) || role === 'switch') &&
  getComputedStyle(element).pointerEvents === 'none' &&
  !isField(element) &&
  getComputedStyle(document.body ?? element).pointerEvents !== 'none';

/** A placeholder that shows how to write a value, as `YYYY-MM-DD` does and "Your name" does not. */
export function placeholderOf(element: Element, name: string, max: number): string | undefined {
  const text = oneLine(attribute(element, 'placeholder') ?? '', max);
  return text !== name && /\d|\p{Lu}{2}|\w[/@:_-]\w|\b(?:e\.g|dd|mm|yy)/u.test(text) ? text : undefined;
}

/** The states of `element` that a person would notice, or nothing when it is in none. */
export function statesOf(element: Element, role: string, onHover: boolean = false): string[] | undefined {
  const states: string[] = [];
  if (role === 'heading') return undefined;
  if (isDisabled(element) || (!onHover && ignoresPointer(element, role))) states.push('disabled');
  if (role !== 'link') {
    const field = isField(element);
    if (isReadonly(element)) states.push('readonly');
    if ((field && element.required) || isTrue(attribute(element, 'aria-required'))) states.push('required');
    const invalid = attribute(element, 'aria-invalid');
    if ((invalid && invalid !== 'false') || (field && matches(element, ':user-invalid'))) states.push('invalid');
    if (isTrue(attribute(element, 'aria-pressed'))) states.push('pressed');
  }
  const expansion = expansionOf(element);
  if (expansion) states.push(expansion);
  const selected =
    element instanceof HTMLOptionElement ? String(element.selected) : attribute(element, 'aria-selected');
  const [current, sort] = [attribute(element, 'aria-current'), attribute(element, 'aria-sort')];
  if (isTrue(selected)) states.push('selected');
  else if (current && current !== 'false') states.push('current');
  else if (selected === null && CHOICES.has(role) && !states.includes('pressed') && !expansion)
    states.push(...classStates(element));
  if (sort === 'ascending' || sort === 'descending') states.push(sort);
  if (isFocused(element)) states.push('focused');
  return states.length > 0 ? states : undefined;
}
