// Roles and states that a page shows only by class or by style.

import { plainBox } from '../dom/geometry';
import {
  attribute,
  firstElement,
  flatParent,
  matches,
  nextElement,
  previousElement,
  tagOf,
  textContent,
} from '../dom/tree';

/** A state as a class spells it: `active`, `is-active`, `tab--active`, `Mui-selected`. Never `inactive` or `active:bg-red`. */
const stateClass = (words: string): RegExp =>
  new RegExp(String.raw`(?:^|\s)(?:[\w-]*[-_])?(?<!(?:not|non|un|no|has)[-_])(?:${words})(?:\s|$)`, 'i');

const CHOSEN = stateClass('active|selected|current');
const ON = stateClass('active|selected|checked|on|enabled');
const UNREAD = stateClass('unread');
const DRAWN_BOX =
  /(?:^|[\s_-])(?:(toggle|switch)|(checkbox)|(radio))(?:[-_](?:switch|button|btn|track|box|circle))?(?:\s|$)/i;
const TALLEST_BOX = 36;
const LEAST_ALIKE = 3;

const classesOf = (element: Element): string => attribute(element, 'class') ?? '';

/** The role of a switch, checkbox or radio button that is only an empty shape with such a class. */
export function drawnRole(element: Element): string | undefined {
  const [kind, isSwitch, isCheckbox] = DRAWN_BOX.exec(classesOf(element)) ?? [];
  if (
    !kind ||
    /[\p{L}\p{N}]/u.test(textContent(element)) ||
    matches(element, '[aria-expanded],[aria-pressed],[aria-haspopup],:has(input,[role],button)')
  )
    return undefined;
  const { left, top, right, bottom } = plainBox(element);
  const ratio = (right - left) / (bottom - top);
  if (bottom - top > TALLEST_BOX) return undefined;
  if (isSwitch) return ratio >= 1.4 && ratio <= 3 && !element.querySelector('svg,i,img') ? 'switch' : undefined;
  return ratio > 0.8 && ratio < 1.25 ? (isCheckbox ? 'checkbox' : 'radio') : undefined;
}

export const looksChecked = (element: Element): boolean =>
  ON.test(classesOf(element)) ||
  matches(element, '[data-state=checked],[data-state=on],[data-checked]:not([data-checked=false])');

/** A list item that holds nothing but a control carries that control's state. */
function itemOf(element: Element): Element {
  const parent = flatParent(element);
  return parent && firstElement(parent) === element && (tagOf(parent) === 'li' || !nextElement(element))
    ? parent
    : element;
}

export function classStates(element: Element): string[] {
  const isChosen = (each: Element | null): boolean => !!each && CHOSEN.test(classesOf(each));
  const item = itemOf(element);
  // A wrapper that is "active" by itself is a pane or a slide, and not one choice among several.
  const isChosenItem =
    item !== element &&
    isChosen(item) &&
    [previousElement(item), nextElement(item)].some(
      (other: Element | null): boolean => !!other && tagOf(other) === tagOf(item),
    );
  return [
    ...(isChosen(element) || isChosenItem ? ['selected'] : []),
    ...(UNREAD.test(classesOf(element)) ? ['unread'] : []),
  ];
}

function paintOf(element: Element): string {
  const { backgroundColor, fontWeight, borderBottomColor, borderLeftColor } = getComputedStyle(element);
  return `${backgroundColor} ${fontWeight} ${borderBottomColor} ${borderLeftColor}`;
}

/** In each run of like controls, the one that alone is drawn differently. */
export function highlightedAmong(controls: Element[]): Set<Element> {
  const found = new Set<Element>();
  for (const siblings of Map.groupBy(controls, (each: Element): Element | undefined =>
    flatParent(itemOf(each)),
  ).values()) {
    if (siblings.length < LEAST_ALIKE || siblings.some((each: Element): boolean => tagOf(each) !== tagOf(siblings[0])))
      continue;
    const looks = [
      ...Map.groupBy(siblings, (each: Element): string => `${classesOf(each)} ${attribute(each, 'style')}`).values(),
    ];
    const [odd, usual] = looks.sort((a: Element[], b: Element[]): number => a.length - b.length);
    if (
      looks.length === 2 &&
      odd.length === 1 &&
      paintOf(odd[0]) !== paintOf(usual.find((each: Element): boolean => !matches(each, ':hover')) ?? usual[0])
    )
      found.add(odd[0]);
  }
  return found;
}
