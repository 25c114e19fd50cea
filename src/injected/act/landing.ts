// Lets a real click through only if it lands on the element it was aimed at. The page can change
// between aiming and pressing.

import { holds, isPainted, plainBox, type Box } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { focusedElement } from '../dom/roots';
import { isConnected } from '../dom/tree';
import { landing } from './aim';

interface Expected {
  element: Element;
  until: number;
  pressedIn?: Box;
  focusedField?: Element | null;
  missed: boolean;
}

const EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
/** After this, a press is somebody else's. */
const EXPECTED_WITHIN_MS = 5000;

const ROLL_CALL = String(Math.random());

let heard = false;
const answerRollCall = (): void => {
  heard = true;
};
let expected: Expected | undefined;
/** Whether a press that we did not hear cannot have happened. */
let listeningFirst = document.readyState === 'loading';

/** A field that loses the focus can shift the layout with a message. Any other shift is the press's own doing. */
function slippedAway({ element, pressedIn, focusedField }: Expected, event: MouseEvent): boolean {
  if (!focusedField || focusedField === focusedElement()) return false;
  const box = plainBox(element);
  return (
    !!pressedIn &&
    holds(pressedIn, event) &&
    isConnected(element) &&
    isPainted(element) &&
    !holds(box, event) &&
    landing(element, elementAt(event)) === 0
  );
}

function check(event: Event): void {
  if (!expected || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > expected.until) return;
  if (event.type === 'pointerdown' && !expected.pressedIn) {
    expected.missed = landing(expected.element, elementAt(event)) === 0;
    expected.pressedIn = plainBox(expected.element);
    expected.focusedField = focusedElement()?.matches(':read-write') ? focusedElement() : null;
  } else if (event.type === 'pointerup' && !expected.missed) {
    if (slippedAway(expected, event)) expected.missed = true;
    else expected = undefined;
  }
  if (!expected?.missed) return;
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

export function expectPress(element: Element): void {
  if (!isListening()) {
    listeningFirst = false;
    guardClicks();
  }
  // A press on a frame goes to the document inside it.
  expected = element.matches?.('iframe,frame,object,embed,video,audio')
    ? undefined
    : { element, until: performance.now() + EXPECTED_WITHIN_MS, missed: false };
}

export const isPressAwaited = (): boolean => expected !== undefined;

/** Whether the expected click certainly did not happen. */
export function takeMiss(): boolean {
  const missed =
    !!expected && (expected.missed || (!expected.pressedIn && listeningFirst && performance.now() <= expected.until));
  expected = undefined;
  return missed;
}
