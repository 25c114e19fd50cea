// Enters text in one piece, as pasting does, and leaves the clipboard alone.

import { frameIdOf } from '../dom/frames';
import { focusedElement } from '../dom/roots';
import { matches } from '../dom/tree';
import { hasEditContext } from '../see/drawing';
import { Refusal } from './refusal';

/** A browser lays a field out again for each line that it inserts. */
const MOST_LINES_INSERTED = 20;

export const hasManyLines = (text: string): boolean =>
  text.split('\n', MOST_LINES_INSERTED + 1).length > MOST_LINES_INSERTED;

/** Returns whether the page took the text. */
export function offerPaste(target: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !target.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

function insertInTextarea(field: HTMLTextAreaElement, text: string): void {
  const edit = { inputType: 'insertFromPaste', data: text, bubbles: true, composed: true };
  if (!field.dispatchEvent(new InputEvent('beforeinput', { ...edit, cancelable: true }))) return;
  const { selectionStart: start, selectionEnd: end, maxLength, textLength } = field;
  const room = maxLength < 0 ? Infinity : Math.max(0, maxLength - textLength + end - start);
  field.setRangeText(text.slice(0, room), start, end, 'end');
  field.dispatchEvent(new InputEvent('input', edit));
}

function asMarkup(text: string, editor: Element): string {
  const escaped = Object.assign(document.createElement('div'), { textContent: text }).innerHTML;
  if (getComputedStyle(editor).getPropertyValue('white-space-collapse') !== 'collapse') return escaped;
  const keptSpaces = escaped.replace(/^ | $| (?= )/gm, '&nbsp;');
  return keptSpaces.replaceAll('\t', '<span style="white-space:pre">\t</span>').replaceAll('\n', '<br>');
}

/** Replaces the selection in one edit, in a time that grows no faster than the text. Returns whether it could. */
export function insertWhole(field: Element, text: string): boolean {
  if (field instanceof HTMLTextAreaElement) insertInTextarea(field, text);
  else if (field instanceof HTMLInputElement || hasEditContext(field)) return false;
  else return document.execCommand('insertHTML', false, asMarkup(text, field));
  return true;
}

export function focusedFrame(): string | undefined {
  const focused = focusedElement();
  return focused ? frameIdOf(focused) : undefined;
}

/** Returns false if the browser is to insert the text. */
export function paste(text: string): boolean {
  const focused = focusedElement() ?? document.documentElement;
  if (offerPaste(focused, text)) return true;
  if (!matches(focused, ':read-write') && !hasEditContext(focused))
    throw new Refusal('unsuitable', 'has the focus on nothing that takes text; click a field or an editor first');
  return hasManyLines(text) && insertWhole(focused, text);
}
