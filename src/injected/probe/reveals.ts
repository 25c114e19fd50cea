// Rows and menu titles whose controls a script shows on hover. Unless they are listed, nothing there has a ref.

const CONTROLS = 'a[href],button,input,select,[role=button],[role=menuitem]';
const MOST_CONTROLS = 20;

export const HOVER_EVENTS = new Set(['mouseenter', 'mouseover', 'pointerenter', 'pointerover']);

/** Of an element that listens for the pointer. Elsewhere such a listener is mostly for a tooltip. */
export function mayReveal(element: Element): boolean {
  if (!Element.prototype.checkVisibility.call(element) || Element.prototype.closest.call(element, CONTROLS))
    return false;
  const controls = Element.prototype.querySelectorAll.call(element, CONTROLS);
  if (controls.length === 0) return Element.prototype.matches.call(element, 'li,tr,nav *,[aria-haspopup]');
  return (
    controls.length <= MOST_CONTROLS &&
    ![...controls].some((each: Element): boolean =>
      each.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true }),
    )
  );
}
