// Finds where a sign-in asks for a one-time code: one field, or a box for each digit.

import { plainBox } from '../../dom/geometry';
import { declares, inputs, isOffered, isOnShow, wordsAbout } from './offered';

const CODE_TYPES = new Set(['text', 'tel', 'number', 'password']);
const NAMES_ONE_TIME_CODE = /\b(?:t?otp|2 ?fa|mfa|two (?:factor|step)|one time|authenticator|authentication code)\b/;
/** Enough only on a step that asks for nothing else. */
const NAMES_SOME_CODE = /\b(?:code|token|passcode|digit)\b/;
const NAMES_ANOTHER_CODE =
  /\b(?:post|postal|zip|area|country|promo|coupon|discount|gift|invit\w+|recovery|backup|captcha|search)\b/;

/** A box is about as wide as it is high. */
function isBox(input: HTMLInputElement): boolean {
  const { left, right, top, bottom } = plainBox(input);
  return input.maxLength === 1 || right - left < 3 * (bottom - top);
}

/** Later boxes may be disabled until the earlier ones are full. */
function boxes(): HTMLInputElement[] {
  const narrow = inputs().filter(
    (input: HTMLInputElement): boolean => CODE_TYPES.has(input.type) && isOnShow(input) && isBox(input),
  );
  return narrow.length >= 6 && narrow.length <= 8 ? narrow : [];
}

/** `isAlone` says that the step asks for no account and no password. */
export function codeFields(isAlone: boolean): HTMLInputElement[] {
  const row = boxes();
  if (row.length) return row;
  const fields = inputs().filter(
    (input: HTMLInputElement): boolean => CODE_TYPES.has(input.type) && !NAMES_ANOTHER_CODE.test(wordsAbout(input)),
  );
  // Some sites declare it on a password, to keep password managers away.
  const isDeclared = (input: HTMLInputElement): boolean =>
    input.type !== 'password' && declares(input, 'one-time-code');
  const offered = fields.filter(isOffered);
  const field =
    offered.find(
      (input: HTMLInputElement): boolean => isDeclared(input) || NAMES_ONE_TIME_CODE.test(wordsAbout(input)),
    ) ?? offered.find((input: HTMLInputElement): boolean => isAlone && NAMES_SOME_CODE.test(wordsAbout(input)));
  return field ? [field] : [];
}
