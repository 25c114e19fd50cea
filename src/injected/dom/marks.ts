// Marks: what the probe or the browser has said of a node, which this world cannot see for itself.

import { Mark } from '../mark';
import { WeakList } from '../weak-list';
import { forgetAround } from './memo';
import { noteRoot } from './roots';
import { isConnected, matches, noteDefaults } from './tree';

const handled = new WeakMap<Element, boolean>();
const handledList = new WeakList<Element>();
const withCustomRoles = new WeakSet<Element>();
const customRoleList = new WeakList<Element>();
const iconHolders = new WeakSet<Element>();

export function noteMark(node: Node, mark: Mark): void {
  if (node instanceof ShadowRoot) noteRoot(node);
  else if (node instanceof Element) {
    if (!handled.has(node)) handledList.add(node);
    handled.set(node, mark === Mark.Handler);
    if (isIconButton(node)) iconHolders.add(node.parentElement!);
    forgetAround(node);
  }
}

export function noteCustomRole(element: Element, attributes: Record<string, string | null>): void {
  if (!withCustomRoles.has(element)) customRoleList.add(element);
  withCustomRoles.add(element);
  noteDefaults(element, attributes);
  forgetAround(element);
}

export const elementsWithCustomRoles = (): Element[] => customRoleList.list().filter(isConnected);
export const hasHandler = (element: Element): boolean => handled.get(element) === true;
/** An icon with an action of its own inside another control, such as the cross on a chip or a tab. */
export const isIconButton = (element: Element): boolean =>
  hasHandler(element) &&
  matches(element, ':is([role=button],[role=tab],[role=option],[role=treeitem]) > :is(svg,i):not(:only-child)');
export const holdsIconButton = (element: Element): boolean => iconHolders.has(element);
export const elementsWithHandlers = (): Element[] => handledList.list().filter(hasHandler);
