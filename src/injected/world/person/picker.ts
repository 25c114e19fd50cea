// A list or picker that the browser draws outside the page, where no picture shows it. The panel draws its own.

import { announce } from '../../act/picker';
import { focusedElement } from '../../dom/roots';
import type { Picker, PickerOption } from '../../generated/calls';

const PICKED_TYPES = /^(?:select-one|date|time|datetime-local|month|week|color)$/;
const FOCUS_EVENTS = ['blur', 'focusout', 'focus', 'focusin'];

let opened: HTMLSelectElement | HTMLInputElement | undefined;

/** Only losing the focus closes it, and the page is not to think that the person has left the field. */
function close(field: HTMLElement): void {
  const hush = (event: Event): void => event.stopImmediatePropagation();
  for (const type of FOCUS_EVENTS) addEventListener(type, hush, true);
  field.blur();
  field.focus({ preventScroll: true });
  for (const type of FOCUS_EVENTS) removeEventListener(type, hush, true);
}

const optionOf = (option: HTMLOptionElement): PickerOption => ({
  label: option.label,
  group: option.closest('optgroup')?.label ?? '',
  disabled: option.matches(':disabled'),
  hidden: getComputedStyle(option).display === 'none',
});

/** Closes the one that is open, if any, and describes it. A list's value is the index of its option. */
export function takePicker(): Picker | undefined {
  const field = focusedElement();
  if (!(field instanceof HTMLSelectElement || field instanceof HTMLInputElement)) return undefined;
  if (!PICKED_TYPES.test(field.type) || !field.matches(':is(:open)')) return undefined;
  if (getComputedStyle(field, '::picker(select)').appearance === 'base-select') return undefined;
  close((opened = field));
  const { type } = field;
  return field instanceof HTMLInputElement
    ? { type, value: field.value, min: field.min, max: field.max, options: [] }
    : { type, value: String(field.selectedIndex), min: '', max: '', options: [...field.options].map(optionOf) };
}

export function pick(value: string): void {
  const field = opened;
  opened = undefined;
  if (!field?.isConnected) return;
  const held = (): string => (field instanceof HTMLSelectElement ? String(field.selectedIndex) : field.value);
  if (held() === value) return;
  if (field instanceof HTMLSelectElement) field.selectedIndex = Number(value);
  else field.value = value;
  announce(field, 'input', 'change');
}
