// The kinds of element that a snapshot looks for.

import { roleOf } from '../aria/role';
import { isEditingHost } from '../dom/field';
import { attribute, tagOf } from '../dom/tree';

const CONTROL_ROLES = new Set(
  `button link checkbox radio switch textbox searchbox combobox listbox option menuitem menuitemcheckbox menuitemradio
  tab treeitem slider spinbutton heading`.split(/\s+/),
);
/** Listed by role only where the page also made them focusable. */
const FOCUSABLE_ROLES = new Set([
  'gridcell',
  'row',
  'columnheader',
  'rowheader',
  'separator',
  'scrollbar',
  'application',
]);
const CONTROL_TAGS = new Set(['button', 'input', 'select', 'textarea', 'summary', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6']);
const POPUP_ROLES = new Set(['dialog', 'alertdialog', 'menu', 'listbox']);

export const HANDLER_ATTRIBUTES =
  '[onclick],[ondblclick],[onmousedown],[onmouseup],[onpointerdown],[oncontextmenu],[ondrop],[draggable=true]';
export { NATIVE_CONTROLS } from '../selectors';
export const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading]';
export const FRAMES = 'iframe,frame,object,embed';
/** Everything that markup alone can make worth listing. */
export const NOTABLE = `a,area,button,input,select,textarea,summary,h1,h2,h3,h4,h5,h6,dialog,video,audio,${FRAMES},[role],[aria-sort],[contenteditable],[popover],[inert],${HANDLER_ATTRIBUTES}`;

export const enum Kind {
  Other,
  Control,
  Frame,
}

export function kindOf(element: Element): Kind {
  const tag = tagOf(element);
  if (attribute(element, 'role') !== null) {
    const role = roleOf(element);
    if (
      CONTROL_ROLES.has(role) ||
      (FOCUSABLE_ROLES.has(role) && (attribute(element, 'tabindex') ?? attribute(element, 'aria-selected')) !== null)
    )
      return Kind.Control;
    if (tag.length === 2 && tag[0] === 'h') return Kind.Other;
  }
  if ((tag === 'a' || tag === 'area') && (attribute(element, 'href') ?? attribute(element, 'xlink:href')) !== null)
    return Kind.Control;
  if (CONTROL_TAGS.has(tag) || attribute(element, 'aria-sort') !== null) return Kind.Control;
  if (tag === 'iframe' || tag === 'frame' || tag === 'object' || tag === 'embed') return Kind.Frame;
  if (tag === 'video' || tag === 'audio') return attribute(element, 'controls') === null ? Kind.Other : Kind.Control;
  return isEditingHost(element) ? Kind.Control : Kind.Other;
}

export const isPopup = (element: Element): boolean =>
  POPUP_ROLES.has(attribute(element, 'role') ?? '') ||
  tagOf(element) === 'dialog' ||
  attribute(element, 'popover') !== null;

/** Pages hide these and draw something of their own in the label. */
export const isRestyledInput = (element: Element | null): element is HTMLInputElement =>
  element instanceof HTMLInputElement &&
  (element.type === 'checkbox' || element.type === 'radio' || element.type === 'file');

export const headingLevel = (heading: Element): number =>
  Number(attribute(heading, 'aria-level') ?? tagOf(heading)[1]) || 2;
