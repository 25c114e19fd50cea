// What the inside of a control is to the outline.

import { roleOf } from '../aria/role';
import { isEditingHost } from '../dom/field';
import { isNamedByAuthor } from '../dom/label';
import { holdsIconButton } from '../dom/marks';
import { Depends, Memo } from '../dom/memo';
import { attribute, firstElement, textContent } from '../dom/tree';
import { isBlank } from '../dom/wording';
import { NATIVE_CONTROLS } from './kinds';

export const enum Inside {
  /** Its name says it all. */
  Name,
  /** Its text is its value, but there may be controls among it. */
  Value,
  /** Its text may say more than its name, and a click anywhere on it is a click on the control. */
  Caption,
  /** A part of the page like any other, as in a row, a cell or a heading. */
  Content,
}

/** A name that is any longer is cut. */
const LONGEST_CAPTION = 100;
const INNER_CONTROLS = `${NATIVE_CONTROLS},[role],slot`;
const CONTAINERS = new Set(['heading', 'row', 'gridcell', 'columnheader', 'rowheader', 'application', 'listbox']);
const VALUED = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider']);

const insides = new Memo<Inside>(Depends.OnText);

function judge(element: Element, tag: string, hasShadow: boolean): Inside {
  const role = tag === 'a' && attribute(element, 'role') === null ? 'link' : roleOf(element);
  if (CONTAINERS.has(role)) return Inside.Content;
  const holdsMore =
    hasShadow || holdsIconButton(element) || (!!firstElement(element) && !!element.querySelector(INNER_CONTROLS));
  if (VALUED.has(role) || isEditingHost(element)) return holdsMore ? Inside.Value : Inside.Name;
  if (holdsMore) return Inside.Caption;
  const text = textContent(element);
  const isRenamed = isNamedByAuthor(element) && !isBlank(text);
  return isRenamed || (text.length > LONGEST_CAPTION && text.replace(/\s+/g, ' ').length > LONGEST_CAPTION)
    ? Inside.Caption
    : Inside.Name;
}

export const insideOf = (element: Element, tag: string, hasShadow: boolean): Inside =>
  insides.get(element, (): Inside => judge(element, tag, hasShadow));
