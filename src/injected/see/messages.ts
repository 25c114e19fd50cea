// Text that appeared because of the action: alerts, validation errors, toasts.

import { nameOf } from '../aria/name';
import { roleOf } from '../aria/role';
import { isPainted, isTiny, plainBox } from '../dom/geometry';
import { focusedElement, queryAll, shadowRoots } from '../dom/roots';
import { isSecretField } from '../dom/secret';
import { flatClosest, flatParent, isConnected, matches, tagOf, textContent } from '../dom/tree';
import { oneLine } from '../dom/wording';
import { plainText } from '../text/reader';
import type { Named } from './context';
import { Kind, kindOf } from './kinds';

const ANNOUNCEMENTS =
  '[role=alert],[role=status],[class*=error i],[class*=alert i],[class*=success i],[class*=toast i],[class*=flash i]';
const URGENT = `${ANNOUNCEMENTS},[role=alertdialog],[role=dialog],dialog,[aria-live],output,[class*=invalid i]`;
const MOST_MESSAGES = 5;
const LONGEST_LINE = 60;
const MOST_NODES = 300;
const MOST_ROOTS = 200;

let observer: MutationObserver | undefined;
let appeared = new Set<Node>();
let removed: Node[] = [];
let refusedBy: Element | undefined;
let hiddenBefore: Element[] = [];

function record(records: MutationRecord[]): void {
  for (const { type, target, addedNodes, removedNodes, oldValue } of records) {
    if (appeared.size >= MOST_NODES) return;
    if (type === 'characterData' && oldValue !== target.nodeValue) appeared.add(flatParent(target) ?? target);
    for (const node of addedNodes) appeared.add(node instanceof Text ? (flatParent(node) ?? node) : node);
    if (removed.length < MOST_NODES) removed.push(...[...removedNodes].slice(0, MOST_NODES));
  }
}

function noteRefusal({ target }: Event): void {
  refusedBy ??= target as Element;
}

export function startListening(isCaused: () => boolean): void {
  stopListening();
  observer = new MutationObserver((records: MutationRecord[]): void => {
    if (isCaused()) record(records);
  });
  for (const root of [document, ...shadowRoots().slice(-MOST_ROOTS)]) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, characterDataOldValue: true });
    root.addEventListener('invalid', noteRefusal, true);
  }
  hiddenBefore = hiddenBefore.filter((element: Element): boolean => !isShown(element));
}

export function stopListening(): void {
  observer?.disconnect();
  observer = refusedBy = undefined;
  appeared = new Set();
  removed = [];
}

export function noteHidden(elements: Element[]): void {
  // An action may look more than once; what was hidden when it began is what counts.
  const stillOwed = observer ? hiddenBefore.filter(isShown) : [];
  hiddenBefore = [...stillOwed, ...elements.slice(0, MOST_NODES)];
}

const isShown = (element: Element): boolean => isPainted(element) && !isTiny(plainBox(element));

/** Controls and their labels are left out: the snapshot lists them. */
const isListed = (element: Element): boolean =>
  kindOf(element) === Kind.Control ||
  (element instanceof HTMLLabelElement && !!element.control && !matches(element, URGENT));
const proseOf = (root: Element, max: number): string =>
  oneLine(
    isConnected(root)
      ? plainText(root, max, (each: Element): boolean => isListed(each) || matches(each, '[aria-hidden=true] > legend'))
      : textContent(root),
    max,
  );

/** A changed word or number says little without the short line that it stands in. */
function lineAround(node: Node): Node {
  let line = node;
  while (line instanceof Element && !matches(line, URGENT) && getComputedStyle(line).display === 'inline') {
    const outer = flatParent(line);
    if (
      !outer ||
      outer === document.body ||
      textContent(outer).length > LONGEST_LINE ||
      Element.prototype.querySelector.call(outer, 'div,p,ul,table,br,label,input,button')
    )
      break;
    line = outer;
  }
  return line;
}

/** A form's row that is marked as wrong holds the field, its help and, marked again, the message. */
const isMessage = (element: Element, max: number): boolean =>
  textContent(element).length < 8 * max &&
  !(element.querySelector?.('input,select,textarea') && element.querySelector(ANNOUNCEMENTS));

/** Not punctuation, an editor's line numbers, or a code that the page draws digit by digit as it is typed. */
function isNews(text: string, source: Element): boolean {
  if (/\p{L}/u.test(text) && text.length > 1) return true;
  const focused = focusedElement();
  return /[^\s\p{P}]/u.test(text) && !source.closest?.('[aria-hidden=true]') && !(focused && isSecretField(focused));
}

const squeezed = (text: string): string => text.replace(/\s+/g, '');

/** `arrived` says that the action led to this document, whose own announcements are then the news. */
export function takeMessages(arrived: boolean, max: number): string[] {
  if (!observer && !arrived) return [];
  const sources = new Set<Node>(
    observer
      ? [...[...appeared].map(lineAround), ...hiddenBefore.filter(isShown)]
      : queryAll(ANNOUNCEMENTS).filter((element: Element): boolean => isMessage(element, max)),
  );
  const redrawn = removed.map((node: Node): string => squeezed(textContent(node) ?? ''));
  const [urgent, other]: string[][] = [[], []];
  if (refusedBy instanceof HTMLElement && refusedBy.matches(':focus'))
    urgent.push(`${nameOf(refusedBy, roleOf(refusedBy), max)}: ${(refusedBy as HTMLInputElement).validationMessage}`);
  for (const node of sources) {
    if (urgent.length >= MOST_MESSAGES) break;
    if (
      !(node instanceof Element) ||
      /^(script|style|html|body)$/.test(tagOf(node)) ||
      (isListed(node) && !node.closest(URGENT))
    )
      continue;
    if (
      flatClosest(flatParent(node), (outer: Element): boolean => sources.has(outer) || kindOf(outer) === Kind.Control)
    )
      continue;
    const announced = node.closest?.(URGENT) ? node : node.querySelector?.(URGENT);
    // An announcement that has come and gone was still seen.
    if (isConnected(node) ? !isPainted(node) : !matches(node, ANNOUNCEMENTS)) continue;
    const loud =
      announced && announced !== document.body && announced.closest?.(URGENT) !== document.body
        ? proseOf(announced, max)
        : '';
    if (loud !== '') urgent.push(loud);
    else if (other.length < MOST_MESSAGES) {
      const whole = squeezed(textContent(node));
      const text = redrawn.includes(whole) ? '' : proseOf(node, max);
      if (isNews(text, node)) other.push(text);
    }
  }
  return [...new Set([...urgent, ...other])].slice(0, MOST_MESSAGES);
}

/** Drops what only repeats the name of a clickable, or the context of a twin, that is listed. */
export function withoutEchoes(messages: string[], listed: [unknown, Named | undefined][]): string[] {
  return messages.filter(
    (text: string): boolean =>
      !listed.some(
        ([, each]: [unknown, Named | undefined]): boolean =>
          each?.context === text || (each?.role === 'clickable' && each.name === text),
      ),
  );
}
