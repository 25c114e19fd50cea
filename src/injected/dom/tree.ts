// The flat tree, as it is drawn: through shadow roots, open or closed, and through slots.
// A form's fields shadow its properties (<input name=children>), so any element that may be
// a form is read through these functions and never through its own properties.

/** A bound `call` reaches the browser with no JavaScript frame in between. */
const unbound = <Args extends unknown[], Result>(
  method: (...args: Args) => Result,
): ((node: Node, ...args: Args) => Result) => Function.prototype.call.bind(method);
const getter = <T>(owner: object, name: string): ((node: Node) => T) =>
  unbound(Object.getOwnPropertyDescriptor(owner, name)!.get!);

export const firstChild = getter<ChildNode | null>(Node.prototype, 'firstChild');
export const nextSibling = getter<ChildNode | null>(Node.prototype, 'nextSibling');
export const parentNode = getter<ParentNode | null>(Node.prototype, 'parentNode');
const parentElement = getter<Element | null>(Node.prototype, 'parentElement');
export const textContent = getter<string>(Node.prototype, 'textContent');
export const isConnected = getter<boolean>(Node.prototype, 'isConnected');
export const firstElement = getter<Element | null>(Element.prototype, 'firstElementChild');
export const nextElement = getter<Element | null>(Element.prototype, 'nextElementSibling');
export const previousElement = getter<Element | null>(Element.prototype, 'previousElementSibling');
export const tagOf = getter<string>(Element.prototype, 'localName');
const activeInDocument = getter<Element | null>(Document.prototype, 'activeElement');
const openRoot = getter<ShadowRoot | null>(Element.prototype, 'shadowRoot');
const openSlot = getter<HTMLSlotElement | null>(Element.prototype, 'assignedSlot');

const ownAttribute = unbound(Element.prototype.getAttribute);
export const boxOf = unbound(Element.prototype.getBoundingClientRect);
export const matches: (element: Element, selector: string) => boolean = unbound(Element.prototype.matches);
export const rootOf = (node: Node): Document | ShadowRoot =>
  Node.prototype.getRootNode.call(node) as Document | ShadowRoot;
/** A document's own properties are slow to read: each is first looked for among its named elements. */
export const activeIn = (root: Document | ShadowRoot): Element | null =>
  root === document ? activeInDocument(root) : root.activeElement;

let defaults: WeakMap<Element, Record<string, string | null>> | undefined;

/** A custom element can have a role and ARIA states that no attribute shows. */
export function noteDefaults(element: Element, attributes: Record<string, string | null>): void {
  (defaults ??= new WeakMap()).set(element, attributes);
}

export const attribute = (element: Element, name: string): string | null =>
  ownAttribute(element, name) ?? defaults?.get(element)?.[name] ?? null;

const closedRoots = new WeakMap<Element, ShadowRoot>();

/** A closed root cannot be found from its host, so whoever learns of one records it here. */
export function noteClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

export const shadowOf = (element: Element): ShadowRoot | undefined => openRoot(element) ?? closedRoots.get(element);

/** The nodes drawn directly inside `node`, in order. */
export function flatChildren(node: Node): Node[] {
  if (node instanceof HTMLSlotElement) {
    const assigned = node.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  const children: Node[] = [];
  const parent = (node instanceof Element && shadowOf(node)) || node;
  for (let child = firstChild(parent); child; child = nextSibling(child)) children.push(child);
  return children;
}

const rootHost = (node: Node | null): Element | undefined => (node instanceof ShadowRoot ? node.host : undefined);

/** The element that `node` is drawn directly inside. */
export function flatParent(node: Node): Element | undefined {
  const parent = parentElement(node);
  if (!parent) return rootHost(parentNode(node));
  const root = shadowOf(parent);
  if (!root) return parent;
  const slot = root.mode === 'open' && node instanceof Element ? openSlot(node) : undefined;
  return slot ?? [...root.querySelectorAll('slot')].find((each) => each.assignedNodes().includes(node)) ?? parent;
}

/** `node` itself, or its nearest flat ancestor, for which `test` holds. */
export function flatClosest(node: Element | undefined, test: (element: Element) => boolean): Element | undefined {
  while (node && !test(node)) node = flatParent(node);
  return node;
}

export const flatContains = (outer: Element, inner: Element): boolean => !!flatClosest(inner, (each) => each === outer);
