// Finds the fields of a sign-in form, or of one step of it.

import { isDisabled } from '../../aria/state';
import { isPainted, isTiny, plainBox } from '../../dom/geometry';
import { labelsOf } from '../../dom/label';
import { focusedElement, queryAll } from '../../dom/roots';
import { isSecretField } from '../../dom/secret';
import { flatClosest, matches, textContent } from '../../dom/tree';
import { oneLine, wordsOf } from '../../dom/wording';

export interface LoginFields {
  username?: HTMLInputElement;
  password?: HTMLInputElement;
}

const NAMES_ACCOUNT = /\b(?:user|username|userid|login|logon|e ?mail|identifier|account)\b/;
const NAMES_SOMETHING_ELSE = /\b(?:search|newsletter|subscribe|captcha|coupon)\b/;
const TEXT_TYPES = new Set(['text', 'email', 'tel']);

const declares = (input: HTMLInputElement, token: string): boolean =>
  (input.getAttribute('autocomplete') ?? '').toLowerCase().split(/\s+/).includes(token);
const inputs = (): HTMLInputElement[] =>
  queryAll('input').filter((each: Element): each is HTMLInputElement => each instanceof HTMLInputElement);

/** Includes one whose password is on show. */
export const isPasswordField = (input: HTMLInputElement): boolean =>
  input.type === 'password' ||
  (input.type === 'text' &&
    isSecretField(input) &&
    /pass|pwd/i.test(input.name + input.id + input.autocomplete) &&
    !declares(input, 'one-time-code'));

/** A field that is transparent, tiny or parked off the page is a trap for form fillers, or belongs to a later step. */
function isOffered(input: HTMLInputElement): boolean {
  const box = plainBox(input);
  return (
    isPainted(input) &&
    !isTiny(box) &&
    box.right + scrollX > 0 &&
    box.bottom + scrollY > 0 &&
    innerWidth > 1 &&
    innerHeight > 1 &&
    !isDisabled(input) &&
    !flatClosest(input, (each: Element): boolean => matches(each, '[inert]'))
  );
}

function wordsAbout(input: HTMLInputElement): string {
  const texts = [input.name, input.id, input.placeholder, input.ariaLabel ?? '', ...labelsOf(input).map(textContent)];
  return texts.map((text: string): string => wordsOf(oneLine(text, 120))).join(' ');
}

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
  const offered = inputs().filter(isOffered);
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
