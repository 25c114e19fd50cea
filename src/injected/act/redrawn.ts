// Follows a field that the page throws away and draws again while it is being typed into.

import { focusedElement } from '../dom/roots';
import { attribute, isConnected, tagOf } from '../dom/tree';
import { ancestorsOf } from './bring';

const TRAITS = ['id', 'name', 'type', 'placeholder', 'aria-label'];

/** Returns a way to get the field as it now is, if it or one twin of it is on the page. */
export function follow<Field extends Element>(first: Field): () => Field | undefined {
  let field = first;
  const ancestors = ancestorsOf(field);
  const isTwin = (other: Element): boolean =>
    TRAITS.every((name: string): boolean => attribute(other, name) === attribute(first, name));
  return (): Field | undefined => {
    if (isConnected(field)) return field;
    const place = ancestors.find(isConnected);
    const twins = place ? [...Element.prototype.querySelectorAll.call(place, tagOf(first))].filter(isTwin) : [];
    const twin = twins.length === 1 ? twins[0] : twins.find((each: Element): boolean => each === focusedElement());
    return twin ? (field = twin as Field) : undefined;
  };
}

interface Typing {
  field: () => HTMLInputElement | HTMLTextAreaElement | undefined;
  lost: boolean;
}

let typing: Typing | undefined;

export function beginTyping(focused: Element | null): void {
  const isText = focused instanceof HTMLInputElement || focused instanceof HTMLTextAreaElement;
  typing = isText ? { field: follow(focused), lost: typing?.lost ?? false } : undefined;
}

export const keysWereLost = (): boolean => !!typing?.lost;

export function endTyping(): void {
  typing = undefined;
}

/** Keys that have lost their field would be taken for the page's shortcuts. */
export function keepFocusInField(event: Event): void {
  if (!typing || focusedElement() !== document.body) return;
  const field = typing.field();
  field?.focus({ preventScroll: true });
  if (field && focusedElement() === field) return getSelection()?.modify('move', 'forward', 'documentboundary');
  typing.lost = true;
  event.preventDefault();
  event.stopImmediatePropagation();
}
