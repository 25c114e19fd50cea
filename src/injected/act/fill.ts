// Prepares a field for new text, and checks what it kept. The keys come from Rust.

import { isDisabled, isReadonly } from '../aria/state';
import { isEditingHost } from '../dom/field';
import { areaOf, plainBox } from '../dom/geometry';
import { focusedElement } from '../dom/roots';
import { isSecretField, noteSecret } from '../dom/secret';
import { flatClosest, flatContains, flatParent, isConnected, matches, rootOf, textContent } from '../dom/tree';
import type { FillPlan, Kept, Readiness } from '../generated/calls';
import { isPopup } from '../see/kinds';
import { approach, obstruction } from './aim';
import { choose, optionsFor } from './choose';
import { hearsEventsFirst } from './landing';
import { announce, pickerValue } from './picker';
import { meant } from './pointer';
import { Refusal } from './refusal';
import { amountFor, amountNow, beginStepping } from './stepper';

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLElement;

interface Filling {
  field: Field;
  text: string;
  boxes?: HTMLInputElement[];
  unselected?: HTMLInputElement | HTMLTextAreaElement;
  submitted?: boolean;
  changeHeard: boolean;
  stop: AbortController;
}

const FIELDS =
  'input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[type=button],[type=submit],[type=reset],[type=image]),textarea,select,[contenteditable]:not([contenteditable=false])';
const STEPPERS = ':is([role=slider],[role=spinbutton]):not(input)';
/** A browser lays an editor out again for each line that it inserts. */
const MOST_LINES_INSERTED = 20;
const PICKERS = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'range', 'color']);

let filling: Filling | undefined;
/** What `fillDirectly` will do. It is a call of its own because the page may answer it with a dialog. */
let direct: (() => void) | undefined;

const isNative = (field: Element): field is HTMLInputElement | HTMLTextAreaElement =>
  field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
const contentOf = ({ field, boxes }: Filling): string =>
  boxes?.map(({ value }: HTMLInputElement): string => value).join('') ??
  (isNative(field) ? field.value : field.innerText);

/** A floating label, or another field's suggestions, does not stop a person from typing. */
function harmless(obstacle: Element, field: Element): boolean {
  if (flatClosest(obstacle, (each: Element): boolean => isPopup(each) && matches(each, '[role=listbox],[role=menu]')))
    return true;
  const nearby = flatParent(flatParent(flatParent(field) ?? field) ?? field);
  const drawsTheField =
    textContent(obstacle).trim() !== '' || areaOf(plainBox(field)) < 400 || flatContains(obstacle, field);
  return (
    !!nearby &&
    flatContains(nearby, obstacle) &&
    drawsTheField &&
    plainBox(obstacle).bottom - plainBox(obstacle).top < 120 &&
    !document.querySelector(':modal')
  );
}

/** Sign-in forms make a field read-only until it has the focus. Elsewhere the focus may open a picker. */
const wardsOffAutofill = (field: Element): field is HTMLInputElement =>
  field instanceof HTMLInputElement &&
  field.value === '' &&
  matches(field, '[onfocus*=readonly i],[type=password],form:has([type=password][readonly]) *');

function requireUsable(field: Element, max: number): void {
  if (isDisabled(field)) throw new Refusal('disabled');
  const found = approach(field);
  if (found instanceof Element && !harmless(found, field)) throw obstruction(field, found, max);
  if (isReadonly(field) && wardsOffAutofill(field)) field.focus({ preventScroll: true });
  if (isReadonly(field)) throw new Refusal('readonly');
}

/** The row of one-character fields that starts with `first`. */
function boxesFrom(first: Field, length: number): HTMLInputElement[] | undefined {
  const isBox = (each: Element): boolean =>
    each instanceof HTMLInputElement &&
    (each.maxLength === 1 || (each.offsetWidth < 80 && each.autocomplete === 'one-time-code'));
  if (length < 2 || !isBox(first)) return undefined;
  for (let group = flatParent(first), steps = 0; group && steps < 4; group = flatParent(group), steps++) {
    const boxes = [...group.querySelectorAll('input')].filter(isBox);
    const rest = boxes.slice(boxes.indexOf(first as HTMLInputElement));
    if (rest.length >= length) return rest;
  }
  return undefined;
}

// Selecting makes the browser draw a frame, which the keys would have to wait for. So a field that
// already has the focus is selected as the key arrives.
addEventListener(
  'keydown',
  (): void => {
    if (filling?.unselected && filling.unselected === focusedElement()) filling.unselected.select();
    if (filling) filling.unselected = undefined;
  },
  true,
);

function focus(field: Field): void {
  field.focus({ preventScroll: true });
  const focused = focusedElement();
  if (!focused || !flatContains(field, focused))
    throw new Refusal('unsuitable', 'did not keep the focus; click it, then use type');
  if (isNative(field)) field.select();
  else getSelection()?.selectAllChildren(field);
}

function begin(field: Field, text: string, boxes?: HTMLInputElement[]): void {
  endFill();
  const current: Filling = (filling = { field, text, boxes, changeHeard: false, stop: new AbortController() });
  const options = { capture: true, signal: current.stop.signal };
  field.addEventListener(
    'change',
    (): void => {
      current.changeHeard = true;
    },
    options,
  );
  addEventListener(
    'submit',
    (): void => {
      current.submitted = true;
    },
    options,
  );
  // If the focus is stolen first, the text must not land elsewhere.
  addEventListener(
    'beforeinput',
    (event: InputEvent): void => {
      const focused = focusedElement();
      if (
        event.isTrusted &&
        !boxes &&
        !matches(field, STEPPERS) &&
        event.inputType === 'insertText' &&
        focused &&
        !flatContains(field, focused)
      )
        event.preventDefault();
    },
    options,
  );
}

/** A part of a date is typed; other steppers only take arrow keys. */
function prepareStepper(stepper: HTMLElement, given: string, max: number): FillPlan {
  requireUsable(stepper, max);
  const typed = stepper.isContentEditable;
  const amount = typed && /^\p{L}*$/u.test(given.trim()) ? undefined : amountFor(stepper, given);
  stepper.focus({ preventScroll: true });
  if (focusedElement() !== stepper) throw new Refusal('unsuitable', 'does not take keys; use drag or clickAt');
  begin(stepper, given.trim());
  if (!typed) beginStepping(stepper, amount!);
  return { method: typed ? 'keys' : 'steps', secret: false };
}

export function prepareFill(element: Element, given: string, max: number): FillPlan {
  if (element instanceof HTMLElement && matches(element, STEPPERS) && !element.querySelector('input'))
    return prepareStepper(element, given, max);
  const editable = (element as HTMLElement).isContentEditable || !!(element as { editContext?: object }).editContext;
  const field = (
    editable && !isNative(element) ? (flatClosest(element, isEditingHost) ?? element) : meant(element, FIELDS)
  ) as Field | undefined;
  if (!field) throw new Refusal('unsuitable', 'is not a field that takes text; use click, check, select or upload');
  const secret = isSecretField(field, given);
  if (field instanceof HTMLSelectElement) {
    prepareChoice(field, [given], max);
    return { method: 'direct', secret };
  }
  requireUsable(field, max);
  if (field instanceof HTMLInputElement && PICKERS.has(field.type)) {
    const value = pickerValue(field, given);
    direct = (): void => {
      begin(field, value);
      field.focus({ preventScroll: true });
      field.value = value;
      announce(field, 'input');
    };
    return { method: 'direct', secret };
  }
  const isNumber = field instanceof HTMLInputElement && field.type === 'number';
  const text = isNumber ? given.trim() : given;
  if (isNumber && !/^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)?$/i.test(text))
    throw new Refusal('invalid', 'takes a number, such as 42 or 3.5');
  const boxes = boxesFrom(field, text.replace(/\s/g, '').length);
  const ready = !boxes && isNative(field) && focusedElement() === field && hearsEventsFirst();
  if (!boxes && !ready) focus(field);
  begin(field, boxes ? text.replace(/\s/g, '') : text, boxes);
  if (ready) filling!.unselected = field;
  return {
    method: boxes ? 'boxes' : isNumber ? 'number' : isNative(field) ? 'field' : 'editor',
    secret: secret || (!!boxes && boxes.length >= 4),
  };
}

export function prepareChoice(select: HTMLSelectElement, wanted: string[], max: number): void {
  const chosen = optionsFor(select, wanted, max);
  direct = (): void => choose(select, chosen);
}

export function fillDirectly(): void {
  const act = direct;
  direct = undefined;
  act?.();
}

/** Offers long text to an editor as a paste, which leaves the clipboard alone. Returns whether it took it. */
export function pasteFill(): boolean {
  if (!filling || filling.text.split('\n', MOST_LINES_INSERTED + 1).length <= MOST_LINES_INSERTED) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', filling.text);
  return !filling.field.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** An editor that redraws inserted lines as its own can misplace the caret. */
export function caretToEnd(): void {
  const selection = getSelection();
  if (filling && focusedElement() === filling.field) selection?.modify('move', 'forward', 'documentboundary');
}

export function focusBox(index: number): void {
  const box = filling?.boxes?.[index];
  if (box && filling!.boxes!.length >= 4) noteSecret(box);
  box?.focus();
  box?.select();
}

const essence = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether a mask has mangled text that arrived at once. If so, the field is ready to be typed over. */
export function needsRetyping(): boolean {
  if (
    !filling ||
    filling.boxes ||
    !(filling.field instanceof HTMLInputElement) ||
    !isConnected(filling.field) ||
    focusedElement() !== filling.field
  )
    return false;
  const { field, text } = filling;
  // An emptied field may have been read and cleared, as a chat box or a tag list does.
  const mangled =
    field.value !== '' && !essence(field.value).includes(essence(text)) && field.value.length !== field.maxLength;
  if (mangled) field.select();
  return mangled;
}

/** Whether Enter would still go to the field, and what the field holds if that is not its text. */
export function beforeSubmit(max: number): Readiness {
  const focused = focusedElement();
  const holdsFocus = (field: Element): boolean => !!focused && flatContains(field, focused);
  const ready = !filling || (!filling.submitted && (filling.boxes ?? [filling.field]).some(holdsFocus));
  return { ready, kept: keptInstead(max) };
}

/** Fires `change` now, as leaving the field would, and drops the browser's own when it is left. */
export function commitFill(): void {
  if (!filling) return;
  const { field, changeHeard, stop, boxes } = filling;
  stop.abort();
  if (changeHeard || boxes || !isNative(field) || !isConnected(field)) return;
  filling.changeHeard = true;
  const { value } = field;
  field.dispatchEvent(new Event('change', { bubbles: true }));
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

/** What the field holds, if that is not what it was given. */
export function keptInstead(max: number): Kept | undefined {
  if (!filling || !isConnected(filling.field)) return undefined;
  const plain = (text: string): string => text.replace(/[\s\u200b\ufeff]+/g, ' ').trim();
  const kept = contentOf(filling);
  if (plain(kept) === plain(filling.text)) return undefined;
  if (matches(filling.field, STEPPERS)) {
    const amount = amountNow(filling.field);
    return amount === Number(filling.text) ? undefined : { value: plain(kept).slice(0, max + 1) || String(amount) };
  }
  // A code editor draws only the lines around the caret.
  if (
    !isNative(filling.field) &&
    kept.split('\n').length > MOST_LINES_INSERTED &&
    plain(filling.text).endsWith(plain(kept))
  )
    return undefined;
  return isSecretField(filling.field) || filling.boxes ? {} : { value: kept.slice(0, max + 1) };
}

export function endFill(): void {
  filling?.stop.abort();
  filling = undefined;
}

/** Whether keys pressed now would go into a secret field. */
export function focusIsSecret(): boolean {
  const focused = focusedElement();
  return !!focused && isSecretField(focused);
}
