// Finds the values of secret fields, so that Rust can keep them out of every output.

import { queryAll } from '../dom/roots';
import { isSecretField, noteSecret } from '../dom/secret';

/** A "show password" toggle can be used before we have ever seen the field. */
export function rememberPasswordFields(): void {
  new MutationObserver((records: MutationRecord[]): void => {
    for (const { target, oldValue } of records)
      if (oldValue?.toLowerCase() === 'password') noteSecret(target as Element);
  }).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

const UNTYPED = new Set(['hidden', 'checkbox', 'radio', 'submit', 'button', 'reset', 'image', 'file']);

const LEAST_BOXES = 4;

export const filledSecretFields = (): HTMLInputElement[] =>
  (queryAll('input') as HTMLInputElement[]).filter(
    (input: HTMLInputElement): boolean => !!input.value && !UNTYPED.has(input.type) && isSecretField(input),
  );

/** A code spread over boxes is one secret. Taken one by one, its digits would be struck from every page. */
export function secretValues(): string[] {
  const values: string[] = [];
  let code = '';
  for (const field of filledSecretFields()) {
    if (field.value.length === 1 && (field.maxLength === 1 || field.offsetWidth < 80)) code += field.value;
    else values.push(field.value);
  }
  return code.length >= LEAST_BOXES ? [...values, code] : values;
}
