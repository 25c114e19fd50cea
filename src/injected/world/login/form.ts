// Finds the fields of a sign-in form, or of one step of it.

import { focusedElement } from '../../dom/roots';
import { isSecretField } from '../../dom/secret';
import { flatClosest, matches } from '../../dom/tree';
import { codeFields } from './code';
import { declares, inputs, isOffered, wordsAbout } from './offered';

export interface LoginFields {
  username?: HTMLInputElement;
  password?: HTMLInputElement;
}

const NAMES_ACCOUNT = /\b(?:user|username|userid|login|logon|e ?mail|identifier|account)\b/;
const NAMES_SOMETHING_ELSE = /\b(?:search|newsletter|subscribe|captcha|coupon)\b/;
const TEXT_TYPES = new Set(['text', 'email', 'tel']);

/** Includes one whose password is on show. */
export const isPasswordField = (input: HTMLInputElement): boolean =>
  input.type === 'password' ||
  (input.type === 'text' &&
    isSecretField(input) &&
    /pass|pwd/i.test(input.name + input.id + input.autocomplete) &&
    !declares(input, 'one-time-code'));

const takesName = (input: HTMLInputElement): boolean =>
  TEXT_TYPES.has(input.type) && !isSecretField(input) && !NAMES_SOMETHING_ELSE.test(wordsAbout(input));
const namesAccount = (input: HTMLInputElement): boolean =>
  declares(input, 'username') || input.type === 'email' || NAMES_ACCOUNT.test(wordsAbout(input));

/** The field that names the account of `password`. */
function usernameFor(password: HTMLInputElement, among: HTMLInputElement[]): HTMLInputElement | undefined {
  const fits = (input: HTMLInputElement): boolean => input.form === password.form && takesName(input);
  const before = among.slice(0, Math.max(0, among.indexOf(password))).filter(fits);
  return (
    among.find((input: HTMLInputElement): boolean => declares(input, 'username') && fits(input)) ??
    before.findLast(namesAccount) ??
    before.at(-1)
  );
}

/** The account that `password` is for. A second step keeps it in a field that is not on show. */
export function accountOf(password: HTMLInputElement): string {
  const all = inputs();
  const kept = (input: HTMLInputElement): boolean => input.form === password.form && declares(input, 'username');
  return (usernameFor(password, all.filter(isOffered)) ?? all.find(kept))?.value.trim() ?? '';
}

function best(candidates: HTMLInputElement[], token: string): HTMLInputElement | undefined {
  const focused = focusedElement();
  const rank = (input: HTMLInputElement): number =>
    8 * Number(!!flatClosest(input, (each: Element): boolean => matches(each, ':modal,[aria-modal=true]'))) +
    4 * Number(declares(input, token)) +
    2 * Number(!declares(input, 'new-password')) +
    Number(input === focused || (!!input.form && input.form === (focused as HTMLInputElement | null)?.form));
  return candidates
    .map((input: HTMLInputElement): [number, HTMLInputElement] => [rank(input), input])
    .toSorted(([a], [b]): number => b - a)[0]?.[1];
}

export const offeredPasswords = (): HTMLInputElement[] => inputs().filter(isPasswordField).filter(isOffered);

export function loginFields(): LoginFields {
  const forCode = codeFields(false);
  const offered = inputs().filter((input: HTMLInputElement): boolean => isOffered(input) && !forCode.includes(input));
  const forms = Map.groupBy(
    offered.filter(isPasswordField),
    (input: HTMLInputElement): HTMLFormElement | null => input.form,
  );
  // Two password fields are a new password and its repetition, unless one says otherwise.
  const existing = [...forms.values()].flatMap((fields: HTMLInputElement[]): HTMLInputElement[] =>
    fields.length === 2
      ? fields.filter((input: HTMLInputElement): boolean => declares(input, 'current-password'))
      : fields.slice(0, 1),
  );
  const password = best(existing, 'current-password');
  if (password) return { password, username: usernameFor(password, offered) };
  return {
    username: best(
      offered.filter(
        (input: HTMLInputElement): boolean => !forms.has(input.form) && takesName(input) && namesAccount(input),
      ),
      'username',
    ),
  };
}
