// What a person would lose: the text that they cut or copy, and changes that the page has not saved.

import { focusedElement } from '../../dom/roots';

/** Empty unless the keyboard is in this very document. */
export function selectedText(): string {
  const focused = focusedElement();
  if (!document.hasFocus() || focused?.matches('iframe, frame, input[type=password]')) return '';
  return getSelection()?.toString() ?? '';
}

/** Asks the page as the browser does before it closes a tab. Like the browser, only one that has been used. */
export function objectsToLeaving(): boolean {
  if (!navigator.userActivation.hasBeenActive) return false;
  const event = document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  return !dispatchEvent(event) || !!event.returnValue;
}
