// Which fields hold a password, a card or a one-time code, and so never show their value.

import { holdsCardCode, holdsCardNumber } from './card';
import { isEditingHost } from './field';
import { labelledBy, labelsOf } from './label';
import { attribute, textContent } from './tree';
import { oneLine, wordsOf } from './wording';

const secrets = new WeakSet<Element>();

const TYPED_INTO = new Set(['text', 'tel', 'number', 'search', 'email', 'url', 'month', 'date']);
const SECRET_AUTOCOMPLETE =
  /(?:^|\s)(?:(?:current|new)-password|one-time-code|cc-(?:number|csc|exp(?:-month|-year)?))(?:\s|$)/i;
const PUBLIC_AUTOCOMPLETE = /\b(?:username|email|postal-code)\b/i;

// These name a secret wherever they stand in a label.
const CODE_OR_CARD = new RegExp(
  String.raw`\b(?:cv[cv]2?|(?:security|verification|authentication|authenticator|recovery|backup|sms|2fa|mfa|two factor|one time|\d digit) ?code` +
    String.raw`|(?<!(?:library|loyalty|id|identity|membership) )(?:card|cc|creditcard) ?(?:number|num|no|exp|expiry|expiration)|^mm yy(?:yy)?)\b`,
);

// These do so only as its last word: a "password hint" is no password.
const PASSWORD = new RegExp(
  String.raw`(?:pass(?:word|wd|code|phrase|wort)|\b(?:pwd|t?otp|csc|kennwort|mot de passe|contraseña|senha|hasło)|^(?:(?:your|enter|new|card) )*pin)` +
    String.raw`(?: ?(?:\d+|again|confirm|confirmation|repeat|input|field|text|required|optional|digit)|(?<=otp) code)*$`,
);
const ABOUT_A_PASSWORD = /\b(?:search|filter|forgot|forgotten|hint|email (?:to|for))\b/;

function namesSecret(label: string | null): boolean {
  if (!label) return false;
  const words = wordsOf(oneLine(label, 120));
  return CODE_OR_CARD.test(words) || (PASSWORD.test(words) && !ABOUT_A_PASSWORD.test(words));
}

const isMasked = (element: Element): boolean =>
  !['none', ''].includes(getComputedStyle(element).getPropertyValue('-webkit-text-security'));

function looksSecret(element: Element): boolean {
  const autocomplete = attribute(element, 'autocomplete') ?? '';
  if (element instanceof HTMLSelectElement) return SECRET_AUTOCOMPLETE.test(autocomplete);
  if (!(element instanceof HTMLInputElement)) {
    return (
      (element instanceof HTMLTextAreaElement || isEditingHost(element)) &&
      (SECRET_AUTOCOMPLETE.test(autocomplete) || isMasked(element))
    );
  }
  const { type } = element;
  if (!TYPED_INTO.has(type)) return type === 'password';
  if (SECRET_AUTOCOMPLETE.test(autocomplete) || isMasked(element)) return true;
  if (type === 'search' || type === 'email' || type === 'url' || PUBLIC_AUTOCOMPLETE.test(autocomplete)) return false;
  return (
    ['name', 'id', 'aria-label', 'placeholder'].some((name) => namesSecret(attribute(element, name))) ||
    [...labelsOf(element), ...labelledBy(element)].some((label) => namesSecret(textContent(label)))
  );
}

/** Makes `element` a secret field for as long as it lives. */
export function noteSecret(element: Element): void {
  secrets.add(element);
}

/**
 * Whether `element` holds a secret, or will once it is given `entry`. A field that was made for one stays secret:
 * "show password" changes nothing.
 */
export function isSecretField(element: Element, entry?: string): boolean {
  if (!secrets.has(element) && looksSecret(element)) secrets.add(element);
  if (secrets.has(element)) return true;
  if (!(element instanceof HTMLInputElement) || !TYPED_INTO.has(element.type)) return false;
  return (
    holdsCardNumber(element, entry) ||
    (!PUBLIC_AUTOCOMPLETE.test(element.autocomplete) && holdsCardCode(element, entry))
  );
}
