// Watches the page change, and says what each batch of changes amounts to.

import type { Change } from '../../channel';
import { shadowRoots } from '../../dom/roots';
import { flatClosest, flatContains, flatParent, matches, textContent } from '../../dom/tree';
import { NATIVE_CONTROLS } from '../../selectors';

const ORDER: Change[] = ['ornament', 'style', 'tick', 'text'];
const CONTENT = `${NATIVE_CONTROLS},img,canvas,video,iframe,slot`;
const UNSEEN = 'head,head *,script,style';
const INPUT_EVENTS = ['pointerdown', 'keydown', 'click', 'input'];

let observer: MutationObserver | undefined;
let onInput: ((typed: boolean) => void) | undefined;
let used: Element | undefined;

/** The control that the action pressed or wrote in. */
export const controlInUse = (): Element | undefined => used;

const withoutDigits = (text: string): string => text.replace(/[\p{Nd}.,:\s]+/gu, '');

function changeOfText(before: string, after: string): Change {
  if (before.trim() === after.trim()) return 'ornament';
  return before.trim() !== '' && after.trim() !== '' && withoutDigits(before) === withoutDigits(after)
    ? 'tick'
    : 'text';
}

const holdsContent = (node: Node): boolean =>
  node instanceof Element &&
  !matches(node, UNSEEN) &&
  (matches(node, CONTENT) || node.localName.includes('-') || !!Element.prototype.querySelector.call(node, CONTENT));

function textIn(nodes: NodeList): string {
  let text = '';
  for (const node of nodes)
    if (node instanceof Text || (node instanceof Element && !matches(node, UNSEEN))) text += textContent(node);
  return text;
}

function changeIn({ type, target, oldValue, attributeName, addedNodes, removedNodes }: MutationRecord): Change {
  const element = target instanceof Element ? target : flatParent(target);
  if (element && matches(element, UNSEEN)) return 'ornament';
  if (type === 'characterData') return target instanceof Text ? changeOfText(oldValue!, target.data) : 'ornament';
  if (type === 'attributes') {
    const isSame = oldValue === Element.prototype.getAttribute.call(element, attributeName!);
    return isSame || (used && flatContains(used, element!)) ? 'ornament' : 'style';
  }
  if ([...addedNodes].some(holdsContent) || [...removedNodes].some(holdsContent)) return 'text';
  return changeOfText(textIn(removedNodes), textIn(addedNodes));
}

function greatestChange(records: MutationRecord[]): Change {
  let greatest = 0;
  for (const record of records) {
    if (record.type === 'attributes' && greatest >= ORDER.indexOf('style')) continue;
    greatest = Math.max(greatest, ORDER.indexOf(changeIn(record)));
    if (ORDER[greatest] === 'text') break;
  }
  return ORDER[greatest];
}

export function watchChanges(changed: (change: Change, records: MutationRecord[]) => void): void {
  observer?.disconnect();
  observer = new MutationObserver((records: MutationRecord[]): void => changed(greatestChange(records), records));
  for (const root of [document, ...shadowRoots()])
    observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
}

function hearInput(event: Event): void {
  if (!event.isTrusted) return;
  const [target] = event.composedPath();
  if (target instanceof Element && event.type !== 'keydown')
    used = flatClosest(target, (each: Element): boolean => matches(each, `${NATIVE_CONTROLS},[role=button]`));
  onInput?.(event instanceof InputEvent);
}

export function watchInput(heard: (typed: boolean) => void): void {
  onInput = heard;
  for (const type of INPUT_EVENTS) addEventListener(type, hearInput, true);
}

export function stopWatching(): void {
  observer?.disconnect();
  observer = onInput = used = undefined;
  for (const type of INPUT_EVENTS) removeEventListener(type, hearInput, true);
}
