// The elements that label another one.

import { attribute, rootOf, tagOf } from './tree';

// `element.labels` searches the whole document for each field; this searches it once for all.
let byRoot = new WeakMap<Node, Map<Element, HTMLLabelElement[]>>();

export function forgetLabels(): void {
  byRoot = new WeakMap();
}

function indexLabels(root: Document | ShadowRoot): Map<Element, HTMLLabelElement[]> {
  const index = new Map<Element, HTMLLabelElement[]>();
  // A document keeps a collection by tag name until it changes, which a query's result it does not.
  const labels = root instanceof Document ? root.getElementsByTagName('label') : root.querySelectorAll('label');
  for (let at = 0; at < labels.length; at++) {
    const label = labels[at];
    const { control } = label;
    if (control && !index.get(control)?.push(label)) index.set(control, [label]);
  }
  return index;
}

const LABELABLE = /^(?:input|select|textarea|button|meter|output|progress)$|-/;

/** The `<label>` elements of a control, in document order. */
export function labelsOf(element: Element): Element[] {
  if (!LABELABLE.test(tagOf(element)) || !(attribute(element, 'id') || element.closest('label'))) return [];
  const root = rootOf(element);
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  let index = byRoot.get(root);
  if (!index) byRoot.set(root, (index = indexLabels(root)));
  return index.get(element) ?? [];
}

/** The elements whose ids the attribute `name` lists. */
export function referencedBy(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (!ids) return [];
  const root = rootOf(element);
  return ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
}

/** The elements that `aria-labelledby` names. */
export function labelledBy(element: Element): Element[] {
  const ids = attribute(element, 'aria-labelledby');
  if (ids === null) return [];
  // Assigning elements to the property leaves the attribute empty.
  return ids ? referencedBy(element, 'aria-labelledby') : Array.from(element.ariaLabelledByElements ?? []);
}

export const isNamedByAuthor = (element: Element): boolean =>
  (attribute(element, 'aria-label') ?? attribute(element, 'aria-labelledby')) !== null;
