// Controls that a page keeps out of sight and draws by itself: a code editor's field, a slider's input,
// the switch with which a canvas app builds its accessible tree.

import { areaOf, isPainted, isTiny, isVisible, plainBox, viewport, type Box } from '../dom/geometry';
import { queryAll } from '../dom/roots';
import { attribute, firstElement, flatClosest, flatParent, matches, tagOf, textContent } from '../dom/tree';

/** An editor's field may be as wide as its caret. */
const WIDEST_SPECK = 4;
const MOST_SEARCHED = 60;

const isSpeck = (box: Box): boolean => Math.min(box.right - box.left, box.bottom - box.top) <= WIDEST_SPECK;

export const hasEditContext = (element: Element): boolean => !!(element as { editContext?: object }).editContext;

function isConcealed(field: Element, box: Box): boolean {
  const parent = flatParent(field);
  if (!parent || !isVisible(field) || attribute(field, 'aria-hidden') === 'true') return false;
  return (
    isSpeck(box) ||
    getComputedStyle(field).opacity === '0' ||
    (isSpeck(plainBox(parent)) && getComputedStyle(parent).overflow !== 'visible')
  );
}

/** The nearest thing around it that has a size, unless that is the page or a form. */
function widgetAround(field: Element): Element | undefined {
  const widget = flatClosest(flatParent(field), (each: Element): boolean => !isSpeck(plainBox(each)));
  return widget && !matches(widget, 'html,body,form') && isPainted(widget) ? widget : undefined;
}

/** The pointer becomes a caret over text that is no field. This tells an editor from a trap for robots. */
function invitesTyping(widget: Element): boolean {
  const queue = [widget];
  for (let at = 0; at < queue.length && at < MOST_SEARCHED; at++) {
    const each = queue[at];
    if (matches(each, 'input,textarea,label,form,[contenteditable]')) continue;
    if (getComputedStyle(each).cursor === 'text' && !each.querySelector('input') && isPainted(each)) return true;
    queue.push(...Array.prototype.slice.call(each.children, 0, MOST_SEARCHED));
  }
  return false;
}

/** The editor that takes its keys through `field`, and keeps its text elsewhere. */
export function editorAround(field: Element, box: Box = plainBox(field)): Element | undefined {
  const modelled = hasEditContext(field);
  if (!(modelled || tagOf(field) === 'textarea') || !isConcealed(field, box)) return undefined;
  const widget = widgetAround(field);
  return widget && (modelled || invitesTyping(widget)) ? widget : undefined;
}

/** The canvas of an app that offers screen readers nothing but `element`, a speck of a button. */
export function canvasBehind(element: Element): Element | undefined {
  const isBare = !firstElement(element) && textContent(element) === '' && !!attribute(element, 'aria-label');
  if (!isBare || !matches(element, 'button,[role=button]') || !isVisible(element) || !isTiny(plainBox(element)))
    return undefined;
  const fillsPage = (canvas: Element): boolean => areaOf(plainBox(canvas)) > areaOf(viewport()) / 2;
  // The canvas may be in a shadow root that has not been met yet.
  const isWordless = (): boolean => flatParent(element) === document.body && document.body.innerText.trim() === '';
  return queryAll('canvas').find(fillsPage) ?? (isWordless() ? document.body : undefined);
}

/** What the page draws in place of `control`, whose own box is `box`. Cheap for an ordinary control. */
export function drawingOf(control: Element, box: Box = plainBox(control)): Element | undefined {
  const tag = tagOf(control);
  if (tag === 'input')
    return (control as HTMLInputElement).type === 'range' && isConcealed(control, box)
      ? widgetAround(control)
      : undefined;
  if (tag !== 'textarea' && !isSpeck(box)) return undefined;
  return editorAround(control, box) ?? canvasBehind(control);
}
