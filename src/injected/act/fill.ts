// A fill under way: keeps the text in its field, and checks what the field kept. The keys come from Rust.

import { isDisabled, isReadonly } from '../aria/state';
import { focusedElement } from '../dom/roots';
import { isSecretField, noteSecret } from '../dom/secret';
import { flatContains, matches, rootOf, textContent } from '../dom/tree';
import { essence } from '../dom/wording';
import type { Kept, Readiness } from '../generated/calls';
import { letAdvance, SHORTEST_CODE, type Boxes } from './boxes';
import { hasManyLines, insertWhole, offerPaste } from './paste';
import { announce } from './picker';
import { beginTyping, endTyping, follow, keepFocusInField } from './redrawn';
import { Refusal } from './refusal';
import { amountNow, isOutOfBounds, STEPPERS } from './stepper';

type Native = HTMLInputElement | HTMLTextAreaElement;

interface Filling {
  field: () => HTMLElement | undefined;
  text: string;
  boxes?: Boxes;
  /** Where the text shows, if the field only takes the keys. */
  editor?: Element;
  unselected?: Native;
  submitted?: boolean;
  enterPressed?: boolean;
  changeHeard: boolean;
  stop: AbortController;
}

let filling: Filling | undefined;

export const isNative = (field: Element | undefined): field is Native =>
  field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;

function holdsFocus(field: Element | undefined): boolean {
  const focused = focusedElement();
  return !!field && !!focused && flatContains(field, focused);
}

/** A redrawn field has lost the focus to nobody. */
function regainsFocus(field: HTMLElement): boolean {
  if (focusedElement() === document.body) field.focus({ preventScroll: true });
  return holdsFocus(field);
}

// Selecting makes the browser draw a frame, which the keys would have to wait for. So a field that
// already has the focus is selected as the key arrives.
addEventListener(
  'keydown',
  (event: Event): void => {
    if (filling?.unselected && filling.unselected === focusedElement()) filling.unselected.select();
    if (filling) filling.unselected = undefined;
    keepFocusInField(event);
  },
  true,
);

export function beginFill(field: HTMLElement, text: string): Filling {
  endFill();
  const current: Filling = { field: follow(field), text, changeHeard: false, stop: new AbortController() };
  const options = { capture: true, signal: current.stop.signal };
  field.addEventListener('change', (): void => void (current.changeHeard = true), options);
  addEventListener('submit', (): void => void (current.submitted = true), options);
  // If the focus is stolen first, the text must not land elsewhere.
  addEventListener(
    'beforeinput',
    (event: InputEvent): void => {
      const mayWander = current.boxes || matches(field, STEPPERS);
      if (event.isTrusted && event.inputType === 'insertText' && !mayWander && !holdsFocus(current.field()))
        event.preventDefault();
    },
    options,
  );
  return (filling = current);
}

/** Code editors indent what is typed, and leave alone what is pasted. Returns whether the text is in. */
export function pasteFill(): boolean {
  const field = filling?.field();
  if (!filling || !field || filling.text === '') return false;
  const isLong = hasManyLines(filling.text);
  if (!isLong && !filling.editor) return false;
  return offerPaste(field, filling.text) || (isLong && insertWhole(field, filling.text));
}

/** An editor that redraws inserted lines as its own can misplace the caret. */
export function caretToEnd(): void {
  if (filling && !filling.editor && focusedElement() === filling.field())
    getSelection()?.modify('move', 'forward', 'documentboundary');
}

/** Readies the box for character `index`. Returns false if the first has turned out to be an ordinary field. */
export async function focusBox(index: number): Promise<boolean> {
  if (filling?.boxes) await letAdvance(filling.boxes, index - 1);
  if (!filling?.boxes) return false;
  const [{ declared }, row] = [filling.boxes, filling.boxes.now()];
  if (!declared && index === 1 && focusedElement() === row[0]) {
    filling.boxes = undefined;
    return false;
  }
  const box = row[index];
  if (!box) return true;
  // The page may unlock each box as the one before it is filled.
  if (isDisabled(box) || isReadonly(box)) throw new Refusal('disabled', `has its box ${index + 1} locked`);
  if (row.length >= SHORTEST_CODE && (declared || index > 0)) row.slice(0, index + 1).forEach(noteSecret);
  box.focus();
  box.select();
  return true;
}

/** Whether a mask has mangled text that arrived at once. If so, the field is ready to be typed over. */
export function needsRetyping(): boolean {
  const field = filling?.field();
  if (!filling || filling.boxes || !(field instanceof HTMLInputElement)) return false;
  const mangled =
    field.value !== '' &&
    !essence(field.value).includes(essence(filling.text)) &&
    field.value.length !== field.maxLength;
  if (!mangled || !regainsFocus(field)) return false;
  field.select();
  return true;
}

/** Whether an emptied field threw the text away, where a chat box or a tag list would show it. If so, it is ready for keys. */
export function wasIgnored(): boolean {
  const field = filling?.field();
  if (!filling || filling.submitted || !isNative(field)) return false;
  const { text } = filling;
  const [longestWord] = (text.match(/[\p{L}\p{N}]+/gu) ?? []).toSorted((a, b): number => b.length - a.length);
  if (!longestWord || document.body.innerText.includes(longestWord) || !regainsFocus(field)) return false;
  beginFill(field, text);
  return true;
}

/** Whether `kept` means something else than `given`, as opposed to being formatted or completed. */
function differsInSubstance(kept: string, given: string): boolean {
  const areNumbers = [kept, given].every((text: string): boolean => /^\s*-?\d+(\.\d+)?\s*$/.test(text));
  return areNumbers ? Number(kept) !== Number(given) : !essence(kept).includes(essence(given));
}

/** Lets the page's `change` handlers have their say, then tells whether Enter would send what was given. */
export async function beforeSubmit(max: number): Promise<Readiness> {
  const current = filling;
  if (!current) return { ready: true, altered: false };
  commitFill();
  await scheduler.postTask((): void => {}, { priority: 'user-blocking' });
  const [field, kept] = [current.field(), keptInstead(max)];
  const ready = !current.submitted && (current.boxes?.now() ?? [field]).some(holdsFocus);
  // A spin button may wait for Enter before it clamps.
  const altered =
    !current.boxes &&
    !current.editor &&
    isNative(field) &&
    (differsInSubstance(field.value, current.text) || isOutOfBounds(field, current.text));
  current.enterPressed = ready && !altered;
  return { ready, altered, kept };
}

/** Fires `change` now, as leaving the field would, and drops the browser's own when it is left. */
export function commitFill(): void {
  if (!filling) return;
  const { changeHeard, stop, boxes, editor } = filling;
  const field = filling.field();
  filling.changeHeard = true;
  if (!changeHeard && !boxes && !editor && isNative(field)) announceChange(field);
  stop.abort();
}

function announceChange(field: Native): void {
  announce(field, 'change');
  const { value } = field;
  const once = new AbortController();
  const root = rootOf(field);
  (root === document ? window : root).addEventListener(
    'change',
    (event: Event): void => {
      if (event.target !== field) return;
      if (event.isTrusted && field.value === value) event.stopImmediatePropagation();
      once.abort();
    },
    { capture: true, signal: once.signal },
  );
  for (const type of ['blur', 'input']) field.addEventListener(type, (): void => once.abort(), { signal: once.signal });
}

/** Editors differ in their spaces and blank lines. */
const linesOf = (text: string): string =>
  text
    .replace(/(?:[^\S\n]|\u200b)+/g, ' ')
    .split('\n')
    .flatMap((line: string): string | [] => line.trim() || [])
    .join('\n');

/** A code editor draws only the lines around its caret, among line numbers. */
function showsEndOf(editor: Element, text: string): boolean {
  const lastLine = text.trimEnd().split('\n').at(-1)!;
  const drawsOnCanvas = textContent(editor).trim() === '';
  return drawsOnCanvas || essence(textContent(editor)).includes(essence(lastLine.slice(0, 80)));
}

function contentInstead({ text, boxes, editor }: Filling, field: HTMLElement): string | undefined {
  if (editor) return showsEndOf(editor, text) ? undefined : linesOf((editor as HTMLElement).innerText);
  if (isNative(field)) {
    const kept = boxes?.now().reduce((code: string, { value }: Native): string => code + value, '') ?? field.value;
    return kept === (boxes ? text.replace(/\s/g, '') : text) ? undefined : kept;
  }
  const [kept, given] = [linesOf(field.innerText), linesOf(text)];
  if (kept === given || (hasManyLines(field.innerText) && given.endsWith(kept))) return undefined;
  if (!matches(field, STEPPERS)) return field.innerText;
  return amountNow(field) === Number(text) ? undefined : kept || String(amountNow(field));
}

/** What the field holds, if that is not what it was given. */
export function keptInstead(max: number): Kept | undefined {
  const field = filling?.field();
  const kept = field && contentInstead(filling!, field);
  // A form that has been sent is often cleared.
  if (kept === undefined || (filling!.enterPressed && kept.trim() === '')) return undefined;
  return kept !== '' && (isSecretField(field!) || filling!.boxes) ? {} : { value: kept.slice(0, max + 1) };
}

export function endFill(): void {
  filling?.stop.abort();
  filling = undefined;
  endTyping();
}

/** Returns whether keys pressed now would go into a secret field. */
export function prepareTyping(text: string): boolean {
  const field = filling?.field();
  if (field) regainsFocus(field);
  const focused = focusedElement();
  beginTyping(focused);
  return !!focused && (isSecretField(focused) || isSecretField(focused, text));
}
