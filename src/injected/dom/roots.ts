// The document's shadow roots, and reading across them.

import { WeakList } from '../weak-list';
import { isConnected, noteClosedRoot, shadowOf } from './tree';

const knownRoots = new WeakSet<ShadowRoot>();
const rootList = new WeakList<ShadowRoot>();

export function noteRoot(root: ShadowRoot): void {
  if (knownRoots.has(root)) return;
  knownRoots.add(root);
  rootList.add(root);
  if (root.mode === 'closed') noteClosedRoot(root);
}

export const shadowRoots = (): ShadowRoot[] => rootList.list().filter(isConnected);

/** Matches in the document and in every shadow root that is known. */
export const queryAll = (selector: string): Element[] =>
  [document, ...shadowRoots()].flatMap((root: ParentNode): Element[] => [...root.querySelectorAll(selector)]);

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}
