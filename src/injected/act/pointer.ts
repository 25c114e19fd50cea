// Prepares pointer actions. The input itself comes from Rust.

import { roleOf } from '../aria/role';
import { isDisabled, isReadonly, valueOf } from '../aria/state';
import { areaOf, centreOf, drawnBox, isPainted, overlap, plainBox, viewport, type Point } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { attribute, flatContains, flatParent, matches, shadowOf } from '../dom/tree';
import type { Aim, Checkedness, Toggle } from '../generated/calls';
import { canvasBehind } from '../see/drawing';
import { isRestyledInput } from '../see/kinds';
import { identifyAlone } from '../see/refs';
import { isOnShow, surfaceOf } from '../see/surface';
import { aim, aimAtTrigger, approach, obstruction, proxyOf } from './aim';
import { expectPress, passesPressOn } from './landing';
import { Refusal } from './refusal';

/** The page's own drawing of a checkbox, laid over the real one. */
function decorates(obstacle: Element, input: Element): boolean {
  const wrapper = flatParent(input);
  return (
    !!wrapper && wrapper !== document.body && flatContains(wrapper, obstacle) && areaOf(plainBox(obstacle)) < 100 * 100
  );
}

/** The box that the page draws in place of a transparent field, which takes the click for it. */
function boxOver(field: Element, obstacle: Element): Element | undefined {
  const wrapper = flatParent(field);
  if (!(field instanceof HTMLInputElement) || isPainted(field) || !wrapper || !flatContains(wrapper, obstacle))
    return undefined;
  return wrapper !== document.body && areaOf(plainBox(wrapper)) <= 2 * areaOf(plainBox(field)) ? wrapper : undefined;
}

export function prepareHover(element: Element, max: number): Aim | undefined {
  const trigger = aimAtTrigger(element, max);
  return trigger ? { ...trigger, hoverFirst: true } : aim(element, max);
}

/** What is being dragged, or its ghost, may be in the way; that is no reason to stop. */
export function prepareDrop(element: Element): Aim | undefined {
  const found = approach(element);
  return found instanceof Element
    ? { point: centreOf(overlap(drawnBox(element), viewport())), scrolled: true, hoverFirst: false }
    : found;
}

export function prepareClick(element: Element, count: number, max: number): Aim | undefined {
  if (isDisabled(element)) throw new Refusal('disabled');
  if (element instanceof HTMLOptionElement && !isOnShow(element))
    throw new Refusal('unsuitable', 'is an option of a closed list; use select on the list');
  if (canvasBehind(element)) return undefined;
  const trigger = aimAtTrigger(element, max);
  if (trigger) return { ...trigger, hoverFirst: true };
  let found = approach(element);
  if (found instanceof Element && isRestyledInput(element)) {
    if (decorates(found, element) && surfaceOf(element) === element) return undefined;
    const label = element.labels?.[0];
    if (label && isOnShow(label) && !(approach(label) instanceof Element)) return undefined;
  }
  if (
    found instanceof Element &&
    getComputedStyle(element).pointerEvents === 'none' &&
    !element.checkVisibility({ checkOpacity: true })
  ) {
    const parent = flatParent(element);
    found = parent && flatContains(found, element) ? { ...aim(parent, max), hoverFirst: true } : found;
    if (!(found instanceof Element)) return found;
  }
  if (found instanceof Element) {
    const proxy = proxyOf(element, found) ?? boxOver(element, found);
    if (proxy) return prepareClick(proxy, count, max);
    throw obstruction(element, found, max);
  }
  expectPress(element, elementAt(found.point), count);
  const toggle = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  const state = stateOf(toggle);
  return {
    ...found,
    passesOn: passesPressOn(element) || undefined,
    toggle: state && { id: identifyAlone(toggle), state },
  };
}

/** `element` itself, its label's control, or the only match inside it. */
export function meant(element: Element, selector: string): Element | undefined {
  if (Element.prototype.matches.call(element, selector)) return element;
  if (element instanceof HTMLLabelElement && element.control?.matches(selector)) return element.control;
  const inner = [shadowOf(element), element].flatMap((root: ParentNode | undefined): Element[] => [
    ...(root?.querySelectorAll(selector) ?? []),
  ]);
  return inner.length === 1 ? inner[0] : undefined;
}

const TOGGLES =
  'input[type=checkbox],input[type=radio],[role=checkbox],[role=radio],[role=switch],[role=menuitemcheckbox],[role=menuitemradio],[aria-checked],[aria-pressed]';
const TEXTUAL = 'select,:read-write,[readonly],[role=textbox],[role=combobox],[role=listbox]';
const MOST_SEARCHED = 200;

/** As the listing shows it. */
export function stateOf(element: Element): Checkedness | undefined {
  const value = matches(element, TEXTUAL) && !matches(element, TOGGLES) ? '' : valueOf(element, roleOf(element), 20);
  return value === 'checked' || value === 'unchecked' || value === 'mixed' ? value : undefined;
}

function toggleOf(element: Element): Element | undefined {
  const declared = stateOf(element) ? element : meant(element, TOGGLES);
  if (declared) return declared;
  const parts = [...Element.prototype.querySelectorAll.call(element, '*')];
  const toggles = parts.length > MOST_SEARCHED ? [] : parts.filter(stateOf);
  return toggles.length === 1 ? toggles[0] : undefined;
}

/** The toggle that `element` is or holds, unless it already is as wanted. */
export function toggleToClick(element: Element, wanted: boolean): Toggle | undefined {
  const toggle = toggleOf(element);
  if (!toggle) throw new Refusal('unsuitable', 'is not a checkbox, radio button or switch; use click');
  const state = stateOf(toggle) ?? (attribute(toggle, 'aria-pressed') === 'true' ? 'checked' : 'unchecked');
  if (state === (wanted ? 'checked' : 'unchecked')) return undefined;
  if (!wanted && roleOf(toggle).endsWith('radio'))
    throw new Refusal('unsuitable', 'is a radio button, which is only unchecked by checking another');
  if (isReadonly(toggle)) throw new Refusal('readonly');
  return { id: identifyAlone(toggle), state };
}

export function checkPoint(point: Point): void {
  if (!elementAt(point) && (point.x >= innerWidth || point.y >= innerHeight))
    throw new Refusal('invalid', `is outside the visible page, which is ${innerWidth} by ${innerHeight} CSS pixels`);
}
