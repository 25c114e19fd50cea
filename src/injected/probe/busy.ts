// Signs that tell a person to wait: a spinner, a progress bar, "Saving…".

import { orElse } from './natives';

export const SPINNERS =
  '[aria-busy=true],[role=progressbar],progress:indeterminate,[class*=spinner i],[class*=skeleton i],[class*=loading i]';
const DECLARED = '[aria-busy=true],[role=progressbar],progress,button';
const GAUGES = 'progress[value],[role=progressbar][aria-valuenow]';
const SIGNS = `${SPINNERS},${GAUGES}`;
const WORDING =
  /^(?:(?:loading|saving|searching|sending|working|processing)\W*|please wait.{0,40}|\p{L}+(?<!th)ing(?: \S+){0,3} ?(?:…|\.\.\.))$/iu;
const PERCENTAGE = /^.{0,30}\d ?%$/;
/** An action that changes more than this has done more than put up a sign. */
const MOST_CHANGES = 50;
const LARGEST_SIGN = 200;

/** A gauge may be at rest, so it only counts beside work that is moving it. */
export const enum Sign {
  None,
  Gauge,
  Wait,
}

/** What the action has changed, and whether it wrote there, as opposed to setting an attribute. */
const changes = new Map<Element, boolean>();

export const asksToWait = (text: string): boolean => WORDING.test(text);
const isOnShow = (element: Element): boolean =>
  element !== document.body && element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });

/** Libraries keep a collapsed bar in every field, and name classes such as `loading-done` and `spinner-input`. */
export function isSpinning(element: Element): boolean {
  if (!isOnShow(element) || element.getBoundingClientRect().height < 1 || element.matches('input,select,textarea,img'))
    return false;
  return element.matches(DECLARED) || (!element.querySelector('input') && element.textContent!.trim() === '');
}

export const changedMuch = (): boolean => changes.size > MOST_CHANGES;

export function forgetChanges(): void {
  changes.clear();
}

export function noteChanges(records: MutationRecord[]): void {
  const note = (node: Node, wrote: boolean): void => {
    const element = node.nodeType === 1 ? (node as Element) : node.parentElement;
    if (element && !changedMuch() && !changes.get(element)) changes.set(element, wrote);
  };
  for (const record of records) {
    if (changedMuch()) return;
    if (record.type !== 'childList') note(record.target, record.type === 'characterData');
    else for (let at = 0; at < record.addedNodes.length && at <= MOST_CHANGES; at++) note(record.addedNodes[at], true);
  }
}

function signIn(element: Element, text: string): Sign {
  if (asksToWait(text)) return Sign.Wait;
  const drawn = element.matches(SIGNS) ? element : text === '' && element.querySelector(SIGNS);
  if (drawn && isSpinning(drawn)) return drawn.matches(GAUGES) ? Sign.Gauge : Sign.Wait;
  return PERCENTAGE.test(text) ? Sign.Gauge : Sign.None;
}

function judgeChanges(): Sign {
  let strongest = Sign.None;
  for (const [element, wrote] of changes) {
    if (!element.isConnected || !isOnShow(element)) continue;
    const text = element.getElementsByTagName('*')[LARGEST_SIGN] ? 'much' : element.textContent!.trim();
    const sign = signIn(element, text);
    if (sign === Sign.None && wrote && text !== '') return Sign.None;
    strongest = Math.max(strongest, sign);
  }
  return strongest;
}

/** The sign that the action put up, if that is all it has to show so far. */
export const soleSign = (): Sign => (changedMuch() ? Sign.None : orElse(judgeChanges, Sign.None));
