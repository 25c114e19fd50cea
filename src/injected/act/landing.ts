// Lets a real click through only if it lands on the element it was aimed at. The page can change
// between aiming and pressing, between pressing and releasing, and between two clicks.

import { holds, isPainted, plainBox, type Box } from '../dom/geometry';
import { elementUnder } from '../dom/hit';
import { focusedElement } from '../dom/roots';
import { flatClosest, flatContains, flatParent, isConnected, matches, tagOf, textContent } from '../dom/tree';
import type { Miss } from '../generated/calls';
import { isPopup } from '../see/kinds';
import { avoid, Landing, landing } from './aim';
import { coveredBy } from './refusal';

interface Expected {
  element: Element;
  /** What was on top at the point when it was aimed at. */
  top?: Element;
  /** How that read, if it is to be clicked more than once. */
  reading?: string;
  pressesLeft: number;
  until: number;
  pressedIn?: Box;
  focusedField?: Element | null;
  miss?: Miss;
  cover?: Element;
}

const EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** These act on a whole click. Anything else may have wanted no more than the press. */
const AWAITS_CLICK = 'a[href],button,input,label,summary,[onclick],[role=button],[role=link]';
const OPENS_ON_PRESS = '[aria-haspopup],[aria-expanded],[role=combobox],:read-write';
/** After this, a press is somebody else's. */
const EXPECTED_WITHIN_MS = 5000;
const RIGHT_BUTTON = 2;
const LONGEST_READING = 300;

const ROLL_CALL = String(Math.random());

let heard = false;
const answerRollCall = (): void => {
  heard = true;
};
let expected: Expected | undefined;
let lastMissed: Expected | undefined;
/** While a click is aimed at another document. */
let barred: { until: number; isSingle: boolean; pressed: boolean } | undefined;
/** Whether a press that we did not hear cannot have happened. */
let listeningFirst = document.readyState === 'loading';

/** An element with the words around it, which tell a redrawn row from the next row. */
function readingOf(element: Element): string {
  const text = textContent(element);
  const around = flatClosest(element, (each: Element): boolean => textContent(each) !== text);
  return `${tagOf(element)} ${text.slice(0, LONGEST_READING)} ${around ? textContent(around).slice(0, LONGEST_READING) : ''}`;
}

/** The part of the element that has come under the pointer since it was aimed at. */
function newcomerIn({ element, top: aimedAt }: Expected, top: Element | undefined): Element | undefined {
  const isOld = (each: Element | undefined): boolean => !each || !aimedAt || flatContains(each, aimedAt);
  if (!top || top === element || isOld(top) || !flatContains(element, top)) return undefined;
  return flatClosest(top, (each: Element): boolean => flatParent(each) === element || isOld(flatParent(each)));
}

function judgePress(click: Expected, top: Element | undefined): Miss | undefined {
  const newcomer = newcomerIn(click, top);
  const isNews = !!newcomer && avoid(newcomer);
  const lands = landing(click.element, top) !== Landing.Elsewhere;
  if (!click.pressedIn) return lands && !isNews ? undefined : 'moved';
  const isRedrawn = !isConnected(click.element) && !!top && readingOf(top) === click.reading;
  return lands || isRedrawn ? undefined : 'cutShort';
}

function judgeRelease(click: Expected, event: MouseEvent): Miss | undefined {
  const { element, pressedIn, focusedField } = click;
  const top = elementUnder(event);
  // A context menu comes up under the pointer, on the press.
  if (
    event.button === RIGHT_BUTTON ||
    !top ||
    !isConnected(element) ||
    !isPainted(element) ||
    landing(element, top) !== Landing.Elsewhere
  )
    return undefined;
  if (!holds(plainBox(element), event)) {
    // A field that loses the focus can shift the layout with a message. Any other shift is the press's own doing.
    const slipped = !!focusedField && focusedField !== focusedElement() && holds(pressedIn!, event);
    return slipped ? 'moved' : undefined;
  }
  const isCaptured = flatContains(element, event.composedPath()[0] as Element);
  const opensMenu =
    flatClosest(element, (each: Element): boolean => matches(each, OPENS_ON_PRESS)) ??
    flatClosest(top, (each: Element): boolean => isPopup(each) && matches(each, '[role=menu],[role=listbox]'));
  if (isCaptured || opensMenu || flatContains(top, element)) return undefined;
  click.cover = top;
  return matches(element, AWAITS_CLICK) ? 'swallowed' : 'pressedOnly';
}

function follow(click: Expected, event: MouseEvent): void {
  if (event.type === 'pointerdown') {
    click.miss = judgePress(click, elementUnder(event));
    click.pressedIn = plainBox(click.element);
    click.focusedField = focusedElement()?.matches(':read-write') ? focusedElement() : null;
  } else if (event.type === 'pointerup' && click.pressedIn) {
    click.miss = judgeRelease(click, event);
    if (--click.pressesLeft === 0 && !click.miss) expected = undefined;
  }
}

function check(event: Event): void {
  if (!event.isTrusted || !(event instanceof MouseEvent)) return;
  if (barred && performance.now() <= barred.until) barred.pressed = true;
  else if (!expected || performance.now() > expected.until) return;
  else {
    if (!expected.miss) follow(expected, event);
    // The page may be waiting for this release, as one that raises a layer for dragging does.
    if (!expected?.miss || (expected.miss === 'pressedOnly' && event.detail < 2 && event.type !== 'pointerdown'))
      return;
  }
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Registered before the page's scripts run, these listeners hear each event ahead of the page's. */
export function guardClicks(): void {
  for (const type of EVENTS) addEventListener(type, check, true);
  addEventListener(ROLL_CALL, answerRollCall);
}

/** document.open() drops listeners, and a document that forbids scripts never calls them. */
function isListening(): boolean {
  heard = false;
  dispatchEvent(new Event(ROLL_CALL));
  return heard;
}

export const hearsEventsFirst = (): boolean => listeningFirst && isListening();

function listen(): void {
  if (isListening()) return;
  listeningFirst = false;
  guardClicks();
}

/** A press on one of these goes to the document inside it. */
export const passesPressOn = (element: Element): boolean => matches(element, 'iframe,frame,object,embed,video,audio');

export function expectPress(element: Element, top: Element | undefined, count: number): void {
  listen();
  barred = undefined;
  const [reading, until] = [top && count > 1 ? readingOf(top) : undefined, performance.now() + EXPECTED_WITHIN_MS];
  expected = passesPressOn(element) ? undefined : { element, top, reading, pressesLeft: count, until };
}

/** Swallows the `count` presses that are meant for another document. With none, takes presses again. */
export function barPresses(count: number): void {
  listen();
  const until = performance.now() + EXPECTED_WITHIN_MS;
  barred = count === 0 ? undefined : { until, isSingle: count === 1, pressed: false };
}

export const isPressAwaited = (): boolean => expected !== undefined;

/** Whether the expected click certainly did not happen as it was meant to. */
export function takeMiss(): boolean {
  if (expected && !expected.miss && listeningFirst && performance.now() <= expected.until)
    expected.miss = expected.pressedIn ? (expected.reading ? 'cutShort' : undefined) : 'moved';
  const missed = !!expected?.miss || (!!barred?.pressed && barred.isSingle);
  lastMissed = expected;
  expected = barred = undefined;
  return missed;
}

/** What went wrong with the last click. Refuses if a cover took it. */
export function explainMiss(max: number): Miss {
  const { element, miss = 'moved', cover } = lastMissed ?? {};
  if (miss !== 'swallowed') return miss;
  throw coveredBy(cover!, element!, max, 'was pressed but not clicked: before the release it was covered');
}
