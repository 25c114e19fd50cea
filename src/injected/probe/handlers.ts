// What only the page's own world can see: listeners and closed shadow roots.

import type { Channel } from '../channel';
import { Mark } from '../mark';
import { WeakList } from '../weak-list';
import { isLoading } from './facts';
import { findFrameworkClickables, frameworkHearsMotionEnd, keyStarting, noteFrameworkRoot } from './frameworks';
import { keepInternals, reportInternals } from './internals';
import { isCaused, ledger } from './ledger';
import {
  classOf,
  each,
  isElement,
  List,
  listen,
  orElse,
  own,
  prototypeOf,
  readyState,
  selectAll,
  Set,
  WeakMap,
  WeakSet,
  type Passed,
} from './natives';
import { HOVER_EVENTS, mayReveal } from './reveals';
import { afterCall } from './stand-ins';

/** The browser tells listeners apart by all three of these. */
interface Listener {
  type: string;
  /** Or 'property' for an `on…` handler, of which there is one for each type. */
  callback: unknown;
  captures: boolean;
}

const POINTER_EVENTS = 'click dblclick mousedown mouseup pointerdown pointerup contextmenu dragstart drop'.split(' ');
const pointerEvents = new Set(POINTER_EVENTS);
const hoverEvents = new Set(HOVER_EVENTS);
/** Most inline hover handlers only highlight a row. */
const INLINE_HOVER = ':is([onmouseenter],[onmouseover]):is(:has(a,button),[aria-haspopup],nav *)';
const MOST_HOVER_LISTENERS = 500;
const MOST_ON_ONE_ELEMENT = 50;
/** Stands for those that are too many to tell apart, and is never removed. */
const OTHERS: Listener = { type: 'others', callback: undefined, captures: false };
const NativeSignal = classOf('AbortSignal');
const isAborted = own<boolean>('AbortSignal', 'aborted');
const parentOf = own<Element | null>('Node', 'parentElement');

const listeners = new WeakMap<Element, Listener[]>();
const bySignal = new WeakMap<AbortSignal, { elements: WeakList<Element>; listeners: WeakSet<Listener> }>();
const motionListeners = new WeakSet<Element>();
const unreported = new WeakList<Element>();
const hoverListeners = new WeakList<Element>();
const unreportedRoots = new WeakList<ShadowRoot>();
let byFramework = new WeakSet<Element>();
let loadHeard = false;
let markupRead = false;
/** The action that began to listen for the end of all motion. */
let allMotionHeardBy = -1;

export const hearsLoad = (): boolean => loadHeard || window.onload !== null;

function hearsMotionEnd(target: Passed): boolean {
  for (let steps = 0; target && steps < 3; target = parentOf(target), steps++) {
    if (
      motionListeners.has(target) ||
      target.ontransitionend ||
      target.onanimationend ||
      frameworkHearsMotionEnd(target)
    )
      return true;
  }
  return allMotionHeardBy === ledger.action;
}

function forget(element: Element, isGone: (listener: Listener) => boolean): void {
  const known = listeners.get(element);
  if (!known?.some(isGone)) return;
  const left = known.filter((listener: Listener): boolean => !isGone(listener));
  listeners.set(element, left);
  if (left.length === 0) unreported.add(element);
}

const sameAs =
  ({ type, callback, captures }: Listener) =>
  (other: Listener): boolean =>
    other.type === type && other.callback === callback && other.captures === captures;

function remember(element: Element, listener: Listener): void {
  let known = listeners.get(element);
  if (!known) listeners.set(element, (known = new List<Listener>()));
  if (known.length >= MOST_ON_ONE_ELEMENT) listener = OTHERS;
  if (!known.some(sameAs(listener)) && known.push(listener) === 1) unreported.add(element);
}

function forgetOnAbort(signal: AbortSignal, element: Element, listener: Listener): void {
  if (!bySignal.has(signal)) {
    const under = { elements: new WeakList<Element>(), listeners: new WeakSet<Listener>() };
    bySignal.set(signal, under);
    const isUnder = (known: Listener): boolean => under.listeners.has(known);
    listen(signal, 'abort', (): void => under.elements.drain((its: Element): void => forget(its, isUnder)), true);
  }
  bySignal.get(signal)!.elements.add(element);
  bySignal.get(signal)!.listeners.add(listener);
}

const listenerIn = (args: Passed[]): Listener => ({
  type: args[0],
  callback: args[1],
  captures: !!(typeof args[2] === 'object' ? args[2]?.capture : args[2]),
});

function noteAdded(target: Passed, args: Passed[]): void {
  const type = args[0];
  if (pointerEvents.has(type)) {
    noteFrameworkRoot(target, type);
    const signal = args[2]?.signal;
    if (!isElement(target) || !args[1] || (signal instanceof NativeSignal && isAborted(signal))) return;
    const listener = listenerIn(args);
    remember(target, listener);
    if (signal instanceof NativeSignal) forgetOnAbort(signal, target, listener);
  } else if (hoverEvents.has(type)) {
    if (isElement(target)) hoverListeners.add(target);
  } else if (type === 'load') loadHeard ||= (target ?? window) === window;
  else if (type === 'transitionend' || type === 'animationend') {
    if (target === document || (target ?? window) === window) {
      if (!isLoading() && isCaused()) allMotionHeardBy = ledger.action;
    }
    // React's root listens for every event there is.
    else if (isElement(target) && !keyStarting('_reactListening', target)) motionListeners.add(target);
  }
}

function noteProperty(element: Element, type: string, handler: unknown): void {
  const listener = { type, callback: 'property', captures: false };
  if (hoverEvents.has(type)) {
    if (handler) hoverListeners.add(element);
  } else if (typeof handler === 'function') remember(element, listener);
  else forget(element, sameAs(listener));
}

function report(channel: Channel): void {
  const mark = (node: Node, what: Mark): void => void channel.sendNode('mark', node, what);
  unreportedRoots.drain((root: ShadowRoot): void => mark(root, Mark.ShadowRoot));
  if (!markupRead) each(selectAll(document, INLINE_HOVER), (element: Element): void => hoverListeners.add(element));
  markupRead = readyState(document) !== 'loading';
  let examined = 0;
  hoverListeners.drain((element: Element): void => {
    if (examined++ < MOST_HOVER_LISTENERS && orElse((): boolean => mayReveal(element), false))
      remember(element, { type: 'hover', callback: undefined, captures: false });
  });
  reportInternals(channel);
  const found = new WeakSet<Element>();
  findFrameworkClickables((element: Element): void => {
    found.add(element);
    if (!byFramework.has(element)) mark(element, Mark.Handler);
  });
  byFramework = found;
  unreported.drain((element: Element): void =>
    mark(element, listeners.get(element)!.length > 0 || found.has(element) ? Mark.Handler : Mark.NoHandler),
  );
}

export function keepMarks(channel: Channel): void {
  afterCall(prototypeOf('EventTarget'), 'addEventListener', noteAdded);
  afterCall(prototypeOf('EventTarget'), 'removeEventListener', (target: Passed, args: Passed[]): void => {
    if (pointerEvents.has(args[0])) forget(target, sameAs(listenerIn(args)));
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype])
    for (const type of [...POINTER_EVENTS, ...HOVER_EVENTS])
      afterCall(
        owner,
        `on${type}`,
        (element: Element, args: Passed[]): void => noteProperty(element, type, args[0]),
        'set',
      );
  afterCall(prototypeOf('Element'), 'attachShadow', (_: unknown, __: unknown, root: ShadowRoot): void =>
    unreportedRoots.add(root),
  );
  keepInternals();
  channel.on('marks', (): void => report(channel));
  channel.onNode('hearsMotionEnd', hearsMotionEnd);
}
