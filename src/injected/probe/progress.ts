// Whether the page has anything to show yet, and whether the action's work is getting anywhere.

import { asksToWait, changedMuch, forgetChanges, isSpinning, noteChanges, Sign, soleSign, SPINNERS } from './busy';
import { currentCause, noteActivity } from './ledger';
import { now, Observer, orElse, startTimer, stopTimer } from './natives';

/** `Shell` is a little text beside a sign that more is coming. */
export const enum Content {
  None,
  Shell,
  Some,
  Full,
}

const FULL_TEXT_LENGTH = 500;
/** A mutation record costs more than making the change did, so a stream of them is only sampled. */
const REST_MS = 10;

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
  return (
    addedNodes.length === 1 &&
    addedNodes[0].nodeType === 3 &&
    withoutDigits(addedNodes[0].nodeValue) === withoutDigits(removedNodes[0]?.nodeValue)
  );
}

let content: Content | undefined;
let sign: Sign | undefined;
let restTimer = 0;
const observer = new Observer((records: MutationRecord[]): void => {
  if (content !== Content.Full) content = undefined;
  // Whatever takes the sign down ends the wait for it.
  if (sign) noteActivity();
  sign = undefined;
  if (!currentCause()) return;
  if (!progress.loading) noteChanges(records);
  const time = now();
  if (time - progress.grewAt < REST_MS && (progress.loading ? content === Content.Full : changedMuch())) rest();
  if (time - progress.advancedAt > REST_MS && !records.every(onlyTicks)) progress.advancedAt = time;
  if (
    time - progress.grewAt > REST_MS &&
    records.some(({ addedNodes }: MutationRecord): boolean => addedNodes[0]?.nodeType === 1)
  )
    progress.grewAt = time;
  if (!progress.changed) noteActivity();
  progress.changed = true;
});

const observe = (): void =>
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
    characterDataOldValue: true,
  });

function rest(): void {
  observer.disconnect();
  restTimer = startTimer(observe, REST_MS);
}

export function watchProgress(): void {
  progress.changed = false;
  content = sign = undefined;
  observe();
}

export function stopWatchingProgress(): void {
  stopTimer(restTimer);
  observer.disconnect();
  forgetChanges();
}

function measureContent(): Content {
  let [length, waiting] = [0, false];
  const walker = document.createTreeWalker(document.body ?? document, NodeFilter.SHOW_TEXT);
  while (length < FULL_TEXT_LENGTH && walker.nextNode()) {
    const text = walker.currentNode.nodeValue!.trim();
    if (text === '' || !walker.currentNode.parentElement?.checkVisibility()) continue;
    if (asksToWait(text)) waiting = true;
    else length += text.length;
  }
  if (length === 0) return Content.None;
  const spins = [...document.querySelectorAll(SPINNERS)].some(isSpinning);
  if (length < FULL_TEXT_LENGTH) return waiting || spins ? Content.Shell : Content.Some;
  return spins ? Content.Some : Content.Full;
}

export const contentShown = (): Content => (content ??= orElse(measureContent, Content.Some));

/** Whether the page itself says that it has not finished. */
export const looksBusy = (atLeast: Sign = Sign.Gauge): boolean =>
  progress.loading ? contentShown() === Content.Shell : (sign ??= soleSign()) >= atLeast;
