// Gives the candidates of a survey their roles and names.

import { guessName, labelBeside, symbolName } from '../aria/guess';
import { nameOf } from '../aria/name';
import { roleOf } from '../aria/role';
import { isCheckable } from '../aria/state';
import { isField } from '../dom/field';
import { Depends, Memo } from '../dom/memo';
import { attribute, firstElement, matches, tagOf } from '../dom/tree';
import { oneLine } from '../dom/wording';
import { Reason, type Candidate } from './outline';

export interface Named {
  element: Element;
  role: string;
  name: string;
  /** The name is a guess, from its looks or from the text beside it. */
  guessed?: boolean;
}

/** Roles that are named by their own text, and hold no value. */
export const SELF_NAMED = new Set([
  'link',
  'button',
  'heading',
  'option',
  'tab',
  'menuitem',
  'treeitem',
  'clickable',
  'row',
  'gridcell',
]);
const NAMED_FROM_OUTSIDE = '[aria-labelledby],[aria-owns],input:not([type=checkbox]),select,textarea,slot';
const ownNames = new Memo<Named & { max: number }>(Depends.OnPointer);

function listedRole(element: Element, reason: Reason, declared: string): string {
  if (reason === Reason.Clickable) return isCheckable(declared) ? declared : 'clickable';
  if (reason === Reason.Pane) return 'scrollable';
  if (declared !== 'generic' && declared !== 'none') return declared;
  const tag = tagOf(element);
  return reason === Reason.Picture && tag !== 'canvas' && tag !== 'video' ? 'image' : tag;
}

export function named(element: Element, reason: Reason, max: number): Named {
  const declared = roleOf(element);
  const role = listedRole(element, reason, declared);
  const name = nameOf(element, declared, max, reason === Reason.Clickable);
  if (name === '')
    return reason === Reason.Pane
      ? { element, role, name }
      : { element, role, name: guessName(element, declared, max), guessed: true };
  if (name.length <= 2 && !/[\p{L}\p{N}]/u.test(name))
    return { element, role, name: oneLine(symbolName(element, name), max) };
  const label =
    isField(element) && name === oneLine(attribute(element, 'placeholder') ?? '', max) ? labelBeside(element) : '';
  return label ? { element, role, name: label, guessed: true } : { element, role, name };
}

/** `named`, from memory where nothing outside the element can have changed it. */
export function remembered({ element, reason }: Candidate, max: number): Named {
  const known = ownNames.facts.get(element);
  if (known?.max === max) return known;
  const fresh = named(element, reason, max);
  const isOwn =
    SELF_NAMED.has(fresh.role) &&
    !matches(element, NAMED_FROM_OUTSIDE) &&
    !(firstElement(element) && Element.prototype.querySelector.call(element, NAMED_FROM_OUTSIDE));
  if (isOwn) ownNames.facts.set(element, { ...fresh, max });
  return fresh;
}
