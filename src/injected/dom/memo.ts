// Facts about elements that stay true until the DOM around them changes. A step usually changes little,
// so the next snapshot reuses them. Whether a control shows, and what it holds, is always read afresh,
// and an action checks its element without a memo.

import { flatParent } from './tree';

/** Past these, starting again is cheaper than working out what is still true. */
const MOST_RECORDS = 300;
const MOST_FORGOTTEN = 3000;
const MOST_ROOTS = 300;
/** Styles can hang on state that no mutation reports. */
const RESTYLING_EVENTS = ['change', 'toggle', 'load', 'transitionend', 'animationend'];

const memos: Memo<unknown>[] = [];
let records: MutationRecord[] = [];
let trusted = false;
let observed = new WeakSet<Node>();
let surroundings = '';
/** Where the pointer and the focus were at the last call. */
let touched: Element[] = [];
let hovered: Element | undefined;

/** Rises with every change but one of text alone. */
export let revision = 0;
/** Rises with every change. */
export let edition = 0;

/** What a fact depends on, besides elements and their attributes. Each includes the one before. */
export const enum Depends {
  OnStructure,
  OnText,
  OnPointer,
}

export class Memo<Fact> {
  facts = new WeakMap<Element, Fact>();

  constructor(readonly depends: Depends = Depends.OnStructure) {
    memos.push(this);
  }

  get(element: Element, compute: () => Fact): Fact {
    let fact = this.facts.get(element);
    if (fact === undefined) this.facts.set(element, (fact = compute()));
    return fact;
  }
}

function distrust(): void {
  trusted = false;
  records = [];
  observed = new WeakSet();
  observer.disconnect();
}

const observer = new MutationObserver((more: MutationRecord[]): void => {
  if (records.length + more.length > MOST_RECORDS) distrust();
  else records.push(...more);
});

function forget(element: Element): void {
  for (const memo of memos) memo.facts.delete(element);
}

/** For a change that is no mutation, such as a new click handler. */
export function forgetAround(element: Element | undefined): void {
  revision = ++edition;
  for (; element; element = flatParent(element)) forget(element);
}

function forgetTextAround(element: Element | undefined): void {
  edition++;
  for (; element; element = flatParent(element))
    for (const { facts, depends } of memos) if (depends >= Depends.OnText) facts.delete(element);
}

const isOneText = (nodes: NodeList): boolean => nodes.length === 1 && nodes[0].nodeType === Node.TEXT_NODE;

/** Returns false if the change reaches too far to follow. */
function follow({ type, target, addedNodes, removedNodes }: MutationRecord): boolean {
  const changed = target instanceof Element ? target : target instanceof ShadowRoot ? target.host : flatParent(target);
  if (!changed || changed instanceof HTMLStyleElement || Element.prototype.closest.call(changed, 'head,label'))
    return changed instanceof HTMLTitleElement;
  if (type === 'characterData' || (isOneText(addedNodes) && isOneText(removedNodes))) {
    forgetTextAround(changed);
    return true;
  }
  forgetAround(changed);
  // An attribute can restyle an element's siblings as well as its contents.
  const restyled =
    type === 'attributes'
      ? [flatParent(changed) ?? changed]
      : [...addedNodes].filter((node: Node): node is Element => node instanceof Element);
  let budget = MOST_FORGOTTEN;
  for (const root of restyled) {
    const inside = Element.prototype.querySelectorAll.call(root, '*');
    if ((budget -= inside.length) < 0 || root instanceof HTMLStyleElement) return false;
    forget(root);
    inside.forEach(forget);
  }
  return true;
}

/** Styling libraries add rules to an inline sheet with no mutation. */
const ruleCounts = (): string =>
  Array.from(document.styleSheets, (sheet: CSSStyleSheet): number => (sheet.href ? 0 : sheet.cssRules.length)).join();

addEventListener(
  'pointerover',
  (event: Event): void => {
    hovered = event.composedPath()[0] as Element;
  },
  true,
);

function forgetAroundPointer(): void {
  const now = [hovered, document.activeElement].filter(
    (each: Element | null | undefined): each is Element =>
      !!each && each !== document.body && each !== document.documentElement,
  );
  for (const element of new Set([...touched, ...now])) {
    const region =
      Element.prototype.closest.call(element, 'li,tr,article,[role=row]') ??
      Element.prototype.closest.call(element, 'a,button,[role]') ??
      element;
    const inside = Element.prototype.querySelectorAll.call(region, 'a,button,[role]');
    for (const { facts, depends } of memos)
      if (depends === Depends.OnPointer) for (const each of [region, ...inside]) facts.delete(each);
  }
  touched = now;
}

export const hasChangedSinceRefresh = (): boolean => !trusted || records.length > 0;

/** Forgets what may have changed since the last call, and goes on watching. */
export function refreshMemos(shadowRoots: ShadowRoot[]): void {
  const now = `${location.hash} ${innerWidth} ${innerHeight} ${ruleCounts()}`;
  const changes = [...records, ...observer.takeRecords()];
  // Inherited styles cross into shadow trees, where `follow` does not look.
  const followable =
    changes.length <= MOST_RECORDS &&
    (shadowRoots.length === 0 || changes.every(({ type }: MutationRecord): boolean => type !== 'attributes'));
  if (
    !trusted ||
    now !== surroundings ||
    !followable ||
    !shadowRoots.every((root: ShadowRoot): boolean => observed.has(root)) ||
    !changes.every(follow)
  ) {
    revision = ++edition;
    for (const memo of memos) memo.facts = new WeakMap();
  }
  forgetAroundPointer();
  [records, surroundings, trusted] = [[], now, shadowRoots.length <= MOST_ROOTS];
  for (const root of trusted ? [document, ...shadowRoots] : []) {
    if (observed.has(root)) continue;
    observed.add(root);
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of RESTYLING_EVENTS) root.addEventListener(type, restyle, true);
  }
}

function restyle({ type, target }: Event): void {
  const harmless =
    type === 'load'
      ? !(target instanceof HTMLLinkElement)
      : type === 'change' && (target as HTMLInputElement).type === 'text';
  if (!harmless) distrust();
}
