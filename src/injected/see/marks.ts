// Click handlers, custom elements' roles and shadow roots, as the probe or the browser has reported them.

import { Mark } from '../channel';
import { isConnected, matches, noteClosedRoot, noteDefaults, shadowOf } from '../tree';
import { WeakList } from '../weak-list';
import { forgetAround } from './memo';

const handled = new WeakMap<Element, boolean>();
const handledList = new WeakList<Element>();
const withCustomRoles = new WeakSet<Element>();
const customRoleList = new WeakList<Element>();
const iconHolders = new WeakSet<Element>();
const knownRoots = new WeakSet<ShadowRoot>();
const rootList = new WeakList<ShadowRoot>();

export function noteMark(node: Node, mark: Mark): void {
  if (node instanceof ShadowRoot) {
    if (knownRoots.has(node)) return;
    knownRoots.add(node);
    rootList.add(node);
    if (node.mode === 'closed') noteClosedRoot(node);
  } else if (node instanceof Element) {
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
export const isIconButton = (element: Element): boolean => hasHandler(element) && matches(element, ':is([role=button],[role=tab],[role=option],[role=treeitem]) > :is(svg,i):not(:only-child)');
export const holdsIconButton = (element: Element): boolean => iconHolders.has(element);
export const elementsWithHandlers = (): Element[] => handledList.list().filter(hasHandler);
export const shadowRoots = (): ShadowRoot[] => rootList.list().filter(isConnected);

/** Matches in the document and in every shadow root that is known. */
export const queryAll = (selector: string): Element[] =>
  [document, ...shadowRoots()].flatMap((root: ParentNode): Element[] => [...root.querySelectorAll(selector)]);

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}
