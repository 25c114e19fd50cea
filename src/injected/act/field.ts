// Prepares a field for new text, and says by which method Rust is to enter it.

import { isDisabled, isReadonly } from '../aria/state';
import { isEditingHost } from '../dom/field';
import { areaOf, plainBox } from '../dom/geometry';
import { focusedElement } from '../dom/roots';
import { isSecretField } from '../dom/secret';
import { flatClosest, flatContains, flatParent, matches, textContent } from '../dom/tree';
import type { FillPlan } from '../generated/calls';
import { editorAround, hasEditContext } from '../see/drawing';
import { isPopup } from '../see/kinds';
import { approach, obstruction } from './aim';
import { boxesFrom, SHORTEST_CODE } from './boxes';
import { choose, optionsFor } from './choose';
import { beginFill, isNative } from './fill';
import { hearsEventsFirst } from './landing';
import { hasManyLines, insertWhole } from './paste';
import { announce, pickerValue } from './picker';
import { meant } from './pointer';
import { Refusal, unsuitable } from './refusal';
import { amountFor, beginStepping, slideNear, STEPPERS } from './stepper';

const FIELDS =
  'input:not([type=hidden],[type=checkbox],[type=radio],[type=file],[type=button],[type=submit],[type=reset],[type=image]),textarea,select,[contenteditable]:not([contenteditable=false])';
const PICKERS = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'range', 'color']);

/** What `fillDirectly` will do. It is a call of its own because the page may answer it with a dialog. */
let direct: (() => void) | undefined;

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

function focus(field: HTMLElement): void {
  field.focus({ preventScroll: true });
  const focused = focusedElement();
  if (!focused || !flatContains(field, focused))
    throw new Refusal('unsuitable', 'did not keep the focus; click it, then use type');
}

function selectAll(field: HTMLElement): void {
  focus(field);
  if (isNative(field)) field.select();
  else getSelection()?.selectAllChildren(field);
}

/** A part of a date is typed; other steppers only take arrow keys. */
function prepareStepper(stepper: HTMLElement, given: string, max: number): FillPlan {
  requireUsable(stepper, max);
  const typed = stepper.isContentEditable;
  const amount = typed && /^\p{L}*$/u.test(given.trim()) ? undefined : amountFor(stepper, given);
  stepper.focus({ preventScroll: true });
  if (focusedElement() !== stepper) throw new Refusal('unsuitable', 'does not take keys; use drag or clickAt');
  beginFill(stepper, given.trim());
  if (!typed) beginStepping(stepper, amount!);
  return { method: typed ? 'keys' : 'steps', secret: false };
}

function preparePicker(field: HTMLInputElement, given: string): FillPlan['method'] {
  const value = pickerValue(field, given);
  const slides = field.type === 'range' && field.step !== 'any';
  direct = (): void => {
    beginFill(field, value);
    field.focus({ preventScroll: true });
    if (slides) return slideNear(field, Number(value));
    field.value = value;
    announce(field, 'input');
  };
  return slides ? 'steps' : 'direct';
}

function fieldOf(element: Element): HTMLElement | undefined {
  const editable = (element as HTMLElement).isContentEditable || hasEditContext(element);
  if (editable && !isNative(element)) return (flatClosest(element, isEditingHost) ?? element) as HTMLElement;
  const hiddenIn = (widget: Element): Element[] =>
    [...Element.prototype.querySelectorAll.call(widget, 'textarea,[role=textbox]')].filter(editorOf);
  const hidden = isNative(element) ? [] : hiddenIn(element);
  return (hidden.length === 1 ? hidden[0] : meant(element, FIELDS)) as HTMLElement | undefined;
}

const editorOf = (field: Element): Element | undefined =>
  editorAround(field) ?? (hasEditContext(field) ? field : undefined);

export function prepareFill(element: Element, given: string, max: number): FillPlan {
  direct = undefined;
  if (element instanceof HTMLElement && matches(element, STEPPERS) && !element.querySelector('input'))
    return prepareStepper(element, given, max);
  const field = fieldOf(element);
  if (!field) throw unsuitable(element, 'is not a field that takes text; use click, check, select or upload');
  const secret = isSecretField(field, given);
  if (field instanceof HTMLSelectElement) {
    prepareChoice(field, [given], max);
    return { method: 'direct', secret };
  }
  requireUsable(field, max);
  if (field instanceof HTMLInputElement && PICKERS.has(field.type))
    return { method: preparePicker(field, given), secret };
  const editor = field instanceof HTMLInputElement ? undefined : editorOf(field);
  if (editor) {
    focus(field);
    beginFill(field, given).editor = editor;
    return { method: 'editor', secret };
  }
  if (field instanceof HTMLTextAreaElement && hasManyLines(given)) {
    selectAll(field);
    direct = (): void => void insertWhole(field, beginFill(field, given).text);
    return { method: 'direct', secret };
  }
  const isNumber = field instanceof HTMLInputElement && field.type === 'number';
  const text = isNumber ? given.trim() : given;
  const code = text.replace(/\s/g, '');
  const boxes = boxesFrom(field, code.length);
  if (boxes && (boxes.declared || code === text || /^\d+$/.test(code))) {
    beginFill(field, boxes.declared ? code : text).boxes = boxes;
    return { method: 'boxes', secret: secret || (boxes.declared && boxes.now().length >= SHORTEST_CODE) };
  }
  if (isNumber && !/^([-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)?$/i.test(text))
    throw new Refusal('invalid', 'takes a number, such as 42 or 3.5');
  const ready = isNative(field) && focusedElement() === field && hearsEventsFirst();
  if (!ready) selectAll(field);
  beginFill(field, text).unselected = ready ? field : undefined;
  return { method: isNumber ? 'number' : isNative(field) ? 'field' : 'editor', secret };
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
