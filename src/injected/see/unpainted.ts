// Controls that the browser does not paint, and that a person can use all the same.

import { isPainted, isVisible, plainBox, type Box } from '../dom/geometry';
import { attribute, matches } from '../dom/tree';
import { hoverTriggerOf } from './hover';

const ICON = 16;

/** The parts of an empty date field are transparent until it has the focus. */
function isPartOfEmptyField(element: Element): boolean {
  const field =
    attribute(element, 'role') === 'spinbutton' && isVisible(element) ? element.closest('[role=group]') : null;
  return !!field && isPainted(field);
}

/** `seenByContents` says that it has no box of its own. */
export function showsAllTheSame(element: Element, seenByContents: boolean): boolean {
  const { display, opacity, visibility } = getComputedStyle(element);
  if (seenByContents && display === 'contents') return visibility === 'visible';
  // A transparent field laid over the page's own drawing of it.
  const overlaid =
    opacity === '0' &&
    matches(element, 'input,select') &&
    isVisible(element) &&
    !!element.parentElement &&
    isPainted(element.parentElement);
  return (
    (overlaid && attribute(element, 'aria-hidden') !== 'true') ||
    isPartOfEmptyField(element) ||
    !!hoverTriggerOf(element)
  );
}

/** An icon with no stated size has none until its image arrives. */
export function awaitedImageBox(element: Element): Box | undefined {
  const { left, top } = plainBox(element);
  return element.querySelector('img')?.complete === false
    ? { left, top, right: left + ICON, bottom: top + ICON }
    : undefined;
}

export function mappedImage(area: Element): Element | null {
  const name = area.closest('map')?.name;
  return name ? document.querySelector(`img[usemap="#${CSS.escape(name)}"]`) : null;
}

export function mappedImageBox(area: Element): Box | undefined {
  const image = mappedImage(area);
  return image && isPainted(image) ? plainBox(image) : undefined;
}
