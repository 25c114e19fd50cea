// The part of the page that stands for an element.

import { areaOf, drawnBox, isPainted, isTiny, isVisible, plainBox } from '../dom/geometry';
import { labelsOf } from '../dom/label';
import { tagOf } from '../dom/tree';
import { drawingOf } from './drawing';
import { isRestyledInput } from './kinds';
import { mappedImage } from './unpainted';

/** What a person would point at to use `element`. */
export function surfaceOf(element: Element): Element {
  if (tagOf(element) === 'area') return mappedImage(element) ?? element;
  const box = plainBox(element);
  if (!isRestyledInput(element)) return drawingOf(element, box) ?? element;
  if (isVisible(element) && !isTiny(box) && box.right > -scrollX) return element;
  return labelsOf(element).find((label: Element): boolean => isPainted(label) && !isTiny(plainBox(label))) ?? element;
}

export function isOnShow(element: Element): boolean {
  const surface = surfaceOf(element);
  return areaOf(drawnBox(surface)) > 0 && (isVisible(surface) || getComputedStyle(surface).display === 'contents');
}
