// Whether the page has anything to show yet, and whether the action's work is getting anywhere.

import { currentCause, noteActivity } from './ledger';
import { now, Observer, orElse } from './natives';

export const enum Content { None, Some, Full }

const FULL_TEXT_LENGTH = 500;
const BUSY = '[aria-busy=true],[role=progressbar],progress:indeterminate,[class*=spinner i],[class*=skeleton i],[class*=loading i]';

export const progress = {
  /** Whether this document is loading, as opposed to answering an action. */
  loading: false,
  parsedAt: Infinity,
  changed: false,
  /** When something other than a number last changed. */
  advancedAt: -Infinity,
  /** When an element was last added. */
  grewAt: -Infinity,
};

const withoutDigits = (text: string | null | undefined): string => (text ?? '').replace(/[\d.,:]+/g, '');

function onlyTicks({ type, target, oldValue, addedNodes, removedNodes }: MutationRecord): boolean {
  if (type === 'characterData') return withoutDigits(oldValue) === withoutDigits(target.nodeValue);
  return addedNodes.length === 1 && addedNodes[0].nodeType === 3 && withoutDigits(addedNodes[0].nodeValue) === withoutDigits(removedNodes[0]?.nodeValue);
}

let content: Content | undefined;
const observer = new Observer((records: MutationRecord[]): void => {
  if (content !== Content.Full) content = undefined;
  if (!currentCause()) return;
  if (!records.every(onlyTicks)) progress.advancedAt = now();
  if (records.some(({ addedNodes }: MutationRecord): boolean => addedNodes[0]?.nodeType === 1)) progress.grewAt = now();
  if (!progress.changed) noteActivity();
  progress.changed = true;
});

export function watchProgress(): void {
  progress.changed = false;
  content = undefined;
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true, characterDataOldValue: true });
}

export function stopWatchingProgress(): void {
  observer.disconnect();
}

function measureContent(): Content {
  let length = 0;
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  while (length < FULL_TEXT_LENGTH && walker.nextNode()) {
    const text = walker.currentNode.nodeValue!.trim();
    if (text !== '' && !/^loading\W*$/i.test(text) && walker.currentNode.parentElement?.checkVisibility()) length += text.length;
  }
  if (length === 0) return Content.None;
  if (length < FULL_TEXT_LENGTH) return Content.Some;
  const showsBusy = (element: Element): boolean => element !== document.body && element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
  return [...document.querySelectorAll(BUSY)].some(showsBusy) ? Content.Some : Content.Full;
}

export const contentShown = (): Content => (content ??= orElse(measureContent, Content.Some));
