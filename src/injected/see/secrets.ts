// Finds the values of secret fields, so that Rust can keep them out of every output.

import { isSecretField, markSecret } from '../secret';
import { queryAll } from './marks';

/** A "show password" toggle can be used before we have ever seen the field. */
export function rememberPasswordFields(): void {
  new MutationObserver((records: MutationRecord[]): void => {
    for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === 'password') markSecret(target as Element);
  }).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

const UNTYPED = new Set(['hidden', 'checkbox', 'radio', 'submit', 'button', 'reset', 'image', 'file']);

export const filledSecretFields = (): HTMLInputElement[] =>
  (queryAll('input') as HTMLInputElement[]).filter((input: HTMLInputElement): boolean => !!input.value && !UNTYPED.has(input.type) && isSecretField(input));
