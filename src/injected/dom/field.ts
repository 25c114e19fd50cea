// What a native form field shows.

import { attribute, matches, tagOf } from './tree';

const BUTTON_DEFAULTS = new Map([
  ['submit', 'Submit'],
  ['reset', 'Reset'],
  ['button', ''],
]);
const VALUE_NOT_SHOWN = new Set(['hidden', 'checkbox', 'radio', 'image', ...BUTTON_DEFAULTS.keys()]);

export type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

export const isField = (element: Element): element is Field =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;

/** The words on an `<input>` that is a button. */
export function captionOf(input: HTMLInputElement): string | undefined {
  const preset = BUTTON_DEFAULTS.get(input.type);
  return preset === undefined ? undefined : (attribute(input, 'value') ?? preset);
}

/** What was typed or chosen in `field`. It may be a secret: the caller checks. */
export function entryOf(field: Field): string {
  if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, (option) => option.label).join(', ');
  if (field instanceof HTMLInputElement && field.files) return Array.from(field.files, (file) => file.name).join(', ');
  return VALUE_NOT_SHOWN.has(field.type) ? '' : field.value;
}

/** Whether `element` is the root of a rich text editor. */
export const isEditingHost = (element: Element): boolean =>
  (attribute(element, 'contenteditable') !== null || tagOf(element) === 'body') &&
  matches(element, ':read-write:not(input, textarea)');
