// Rows and menu titles whose controls a script shows on hover. Unless they are listed, nothing there has a ref.

import { each, matches, own, selectAll } from './natives';

const CONTROLS = 'a[href],button,input,select,[role=button],[role=menuitem]';
const MOST_CONTROLS = 20;
const isVisible = own<boolean>('Element', 'checkVisibility');
const closest = own<Element | null>('Element', 'closest');

export const HOVER_EVENTS = ['mouseenter', 'mouseover', 'pointerenter', 'pointerover'];

/** Of an element that listens for the pointer. Elsewhere such a listener is mostly for a tooltip. */
export function mayReveal(element: Element): boolean {
  if (!isVisible(element) || closest(element, CONTROLS)) return false;
  const controls = selectAll(element, CONTROLS);
  if (controls.length === 0) return matches(element, 'li,tr,nav *,[aria-haspopup]');
  let allHidden = controls.length <= MOST_CONTROLS;
  each(controls, (control: Element): void => {
    allHidden &&= !isVisible(control, { checkOpacity: true, checkVisibilityCSS: true });
  });
  return allHidden;
}
