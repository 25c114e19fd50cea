// What appeared because of the action: alerts, validation errors, toasts.

import { nameOf } from '../aria/name';
import { roleOf } from '../aria/role';
import { queryAll, shadowRoots } from '../dom/roots';
import { flatParent, isConnected, matches, textContent } from '../dom/tree';
import { isPainted, isTiny, plainBox } from '../dom/geometry';
import { oneLine } from '../dom/wording';

const ANNOUNCEMENTS =
  '[role=alert],[role=status],[class*=error i],[class*=alert i],[class*=success i],[class*=toast i],[class*=flash i]';
const URGENT = `:is(${ANNOUNCEMENTS},[aria-live],output,[class*=invalid i]):not(html,body)`;
const MOST_NODES = 300;
const MOST_ROOTS = 200;
const MOST_OLD_TEXTS = 5000;
/** So few small things are shown wherever on the page they have appeared. */
const MOST_PINNED = 12;
const LONGEST_PINNED = 1500;

let isListening = false;
let appeared = new Set<Node>();
let removed: Node[] = [];
let refusedBy: Element | undefined;
let hiddenBefore: Element[] = [];

/** Takes the changes that the action has caused. */
export function noteAppearances(records: MutationRecord[]): void {
  for (const { type, target, addedNodes, removedNodes, oldValue } of records) {
    if (appeared.size >= MOST_NODES) return;
    if (type === 'attributes') continue;
    if (type === 'characterData' && oldValue !== target.nodeValue) appeared.add(target);
    for (let at = 0; at < addedNodes.length && at < MOST_NODES; at++) appeared.add(addedNodes[at]);
    for (let at = 0, room = removed.length < MOST_NODES ? MOST_NODES : 0; at < removedNodes.length && at < room; at++)
      removed.push(removedNodes[at]);
  }
}

function noteRefusal({ target }: Event): void {
  refusedBy ??= target as Element;
}

export function startListening(): void {
  stopListening();
  isListening = true;
  for (const root of [document, ...shadowRoots().slice(-MOST_ROOTS)])
    root.addEventListener('invalid', noteRefusal, true);
  hiddenBefore = hiddenBefore.filter((element: Element): boolean => !isShown(element));
}

export function stopListening(): void {
  isListening = false;
  refusedBy = undefined;
  appeared = new Set();
  removed = [];
}

export function noteHidden(elements: Element[]): void {
  // An action may look more than once; what was hidden when it began is what counts.
  const stillOwed = isListening ? hiddenBefore.filter(isShown) : [];
  hiddenBefore = [...stillOwed, ...elements.slice(0, MOST_NODES)];
}

const isShown = (element: Element): boolean => isPainted(element) && !isTiny(plainBox(element));
const isAnnouncement = (node: Node): node is Element => node instanceof Element && matches(node, ANNOUNCEMENTS);

/** Whether text in `element` asks for attention, as opposed to merely being new. */
export function isUrgent(element: Element): boolean {
  const marked = Element.prototype.closest.call(element, URGENT);
  // A whole pane can be a live region.
  return !!marked && textContent(marked).length < LONGEST_PINNED;
}

/** A form's row that is marked as wrong holds the field, its help and, marked again, the message. */
const isMessage = (element: Element): boolean =>
  textContent(element).length < LONGEST_PINNED &&
  !(element.querySelector?.('input,select,textarea') && element.querySelector(ANNOUNCEMENTS));

/** The texts that were taken off the page. One announcement in place of another is news even if they agree. */
function oldTexts(): Set<string> {
  const texts = new Set<string>();
  for (const root of removed.filter((node: Node): boolean => !isAnnouncement(node))) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node: Node | null = root; node && texts.size < MOST_OLD_TEXTS; node = walker.nextNode())
      texts.add(node.nodeValue?.trim() ?? '');
  }
  return texts;
}

/** Tells a walk which of the nodes that it meets are new. */
export class News {
  private readonly sources: Set<Node>;
  private readonly pinned = new Set<Element>();
  private readonly paths = new Set<Element>();
  private readonly holders = new Set<Element>();
  private old: Set<string> | undefined;

  /** In a document that the action led to, its own announcements are the news. */
  private constructor() {
    this.sources = new Set(
      isListening ? [...appeared, ...hiddenBefore.filter(isShown)] : queryAll(ANNOUNCEMENTS).filter(isMessage),
    );
    for (const node of this.sources)
      for (
        let each = node instanceof Element ? node : flatParent(node);
        each && !this.holders.has(each);
        each = flatParent(each)
      )
        this.holders.add(each);
    const shown = [...this.sources].filter(
      (node: Node): boolean => isConnected(node) && textContent(node).trim() !== '',
    );
    for (const node of shown.length <= MOST_PINNED ? shown : []) {
      const element = node instanceof Element ? node : flatParent(node);
      if (!element || textContent(element).length > LONGEST_PINNED || this.wasOnlyRedrawn(element)) continue;
      this.pinned.add(element);
      for (let each: Element | undefined = element; each; each = flatParent(each)) this.paths.add(each);
    }
  }

  static ofAction(arrived: boolean): News | undefined {
    return isListening || arrived ? new News() : undefined;
  }

  private wasOnlyRedrawn(element: Element): boolean {
    return removed.some((node: Node): boolean => node.nodeName === element.nodeName && !isAnnouncement(node));
  }

  hasAppeared(element: Element): boolean {
    return this.sources.has(element);
  }

  /** Whether anything new is `element`, or is inside it. */
  isIn(element: Element): boolean {
    return this.holders.has(element);
  }

  isPinned(element: Element): boolean {
    return this.pinned.has(element);
  }

  leadsToNews(element: Element): boolean {
    return this.paths.has(element);
  }

  isNew(text: Text, isInNewElement: boolean): boolean {
    return (isInNewElement || this.sources.has(text)) && !(this.old ??= oldTexts()).has(text.data.trim());
  }

  /** What was seen and is not on the page: the browser's own validation, and announcements that came and went. */
  passing(max: number): string[] {
    const gone = [...this.sources].filter(isAnnouncement).filter((element: Element): boolean => !isConnected(element));
    const texts = gone.map((element: Element): string => oneLine(textContent(element), max));
    if (refusedBy instanceof HTMLElement && refusedBy.matches(':focus')) {
      texts.unshift(
        `${nameOf(refusedBy, roleOf(refusedBy), max)}: ${(refusedBy as HTMLInputElement).validationMessage}`,
      );
    }
    return texts.filter(Boolean);
  }
}
