// The first few runs of text inside an element, cheaply.

import { firstChild, nextSibling, shadowOf, tagOf } from '../dom/tree';

const MOST_NODES = 80;
const NOT_PROSE = new Set(['script', 'style', 'select', 'textarea', 'template', 'noscript']);

export function piecesOf(root: Node, most: number, skip?: (element: Element) => boolean): string[] {
  const pieces: string[] = [];
  const later: Node[] = [];
  let node: Node | null | undefined = root;
  for (let budget = MOST_NODES; node && budget > 0 && pieces.length < most; budget--) {
    const after: Node | null = node === root ? null : nextSibling(node);
    let inner: Node | null = null;
    if (node instanceof Text) {
      const text = node.data.trim();
      if (text !== '') pieces.push(text);
    } else if (node instanceof Element) {
      const tag = tagOf(node);
      const shadow: ShadowRoot | undefined = tag.includes('-') ? shadowOf(node) : undefined;
      if (!NOT_PROSE.has(tag) && !skip?.(node)) inner = firstChild(node) ?? (shadow ? firstChild(shadow) : null);
    }
    if (inner && after) later.push(after);
    node = inner ?? after ?? later.pop();
  }
  return pieces;
}
