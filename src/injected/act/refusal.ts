// Why an action cannot be done, as data. Rust decides whether to retry and words the error.

import { roleOf } from '../aria/role';
import { flatClosest, flatContains, tagOf } from '../dom/tree';
import type { Match, RefusalKind, Refused } from '../generated/calls';
import { Reason } from '../see/outline';
import { named } from '../see/naming';
import { isPopup, Kind, kindOf } from '../see/kinds';
import { report } from '../see/locate';
import { reasonFor, resolve } from '../see/refs';
import { forgetCaches } from '../see/survey';

/** Thrown by an action, and returned to Rust in place of its result. */
export class Refusal implements Refused {
  constructor(
    readonly kind: RefusalKind,
    readonly detail: string = '',
    readonly cover?: Match,
  ) {}
}

/** For an element that holds no field of the kind wanted. A grid draws one only in the cell that is being edited. */
export function unsuitable(element: Element, detail: string): Refusal {
  const ofCell = 'is a cell that is not being edited; click it with count 2, then use the field that appears';
  return new Refusal('unsuitable', roleOf(element) === 'gridcell' ? ofCell : detail);
}

export function elementFor(id: number): Element {
  forgetCaches();
  const element = resolve(id);
  if (typeof element === 'string') throw new Refusal('stale', element);
  return element;
}

export function coveredBy(top: Element, target: Element, max: number, detail: string = ''): Refusal {
  const apart = (element: Element): boolean => !flatContains(element, target);
  const cover =
    flatClosest(top, (each: Element): boolean => isPopup(each) && apart(each)) ??
    flatClosest(top, (each: Element): boolean => kindOf(each) === Kind.Control && apart(each)) ??
    top.querySelector?.('dialog[open],[role=dialog],[role=alertdialog]') ??
    top;
  const described = named(cover, isPopup(cover) ? Reason.Control : reasonFor(cover), max);
  const name = described.name || named(cover, Reason.Clickable, max).name;
  const role =
    described.role === 'clickable'
      ? tagOf(cover) + (typeof cover.id === 'string' && /^[\w-]+$/.test(cover.id) ? `#${cover.id}` : '')
      : described.role;
  return new Refusal('covered', detail, { ...report([described])[0], role, name });
}
