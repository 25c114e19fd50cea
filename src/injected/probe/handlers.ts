// What only the page's own world can see: click handlers and closed shadow roots.

import { Mark, type Channel } from '../channel';
import { WeakList } from '../weak-list';
import { frameworkClickables, frameworkHearsMotionEnd, noteFrameworkRoot } from './frameworks';
import { keepInternals, reportInternals } from './internals';
import { currentCause, ledger } from './ledger';
import { apply, listen, orElse, wrap, type Passed } from './natives';
import { progress } from './progress';
import { HOVER_EVENTS, mayReveal } from './reveals';

const POINTER_EVENTS = new Set([
  'click',
  'dblclick',
  'mousedown',
  'mouseup',
  'pointerdown',
  'pointerup',
  'contextmenu',
  'dragstart',
  'drop',
]);
const MOTION_EVENTS = new Set(['transitionend', 'animationend']);
const MOST_HOVER_LISTENERS = 500;
const [NativeElement, NativeSignal] = [Element, AbortSignal];

const handlers = new WeakMap<Element, Map<unknown, AbortSignal | undefined>>();
const bySignal = new WeakMap<AbortSignal, WeakList<Element>>();
const motionListeners = new WeakSet<Element>();
const unreported = new WeakList<Element>();
const hoverListeners = new WeakList<Element>();
const unreportedRoots = new WeakList<ShadowRoot>();
const roots = new WeakList<ShadowRoot>();
let byFramework = new WeakSet<Element>();
let loadHeard = false;
let markupRead = false;
/** The action that began to listen for the end of all motion. */
let allMotionHeardBy = -1;

export const hearsLoad = (): boolean => loadHeard || window.onload !== null;
export const shadowRoots = (most: number): ShadowRoot[] =>
  roots
    .list()
    .filter((root: ShadowRoot): boolean => root.isConnected)
    .slice(-most);

export function hearsMotionEnd(target: Element): boolean {
  for (let each: Passed = target, steps = 0; each && steps < 3; each = each.parentElement, steps++) {
    if (motionListeners.has(each) || each.ontransitionend || each.onanimationend || frameworkHearsMotionEnd(each))
      return true;
  }
  return allMotionHeardBy === ledger.action;
}

function noteHandler(element: Element, handler: unknown, present: boolean, signal?: AbortSignal): void {
  let known = handlers.get(element);
  if (!known) handlers.set(element, (known = new Map()));
  const had = known.size > 0;
  if (present) known.set(handler, signal);
  else known.delete(handler);
  if (had !== known.size > 0) unreported.add(element);
}

function elementsUnder(signal: AbortSignal): WeakList<Element> {
  const known = bySignal.get(signal);
  if (known) return known;
  const elements = new WeakList<Element>();
  bySignal.set(signal, elements);
  listen(
    signal,
    'abort',
    (): void => {
      for (const element of elements.take())
        for (const [handler, its] of handlers.get(element)!) if (its === signal) noteHandler(element, handler, false);
    },
    true,
  );
  return elements;
}

function noteListener(element: Element, listener: unknown, signal: unknown): void {
  if (!(signal instanceof NativeSignal)) return noteHandler(element, listener, true);
  if (signal.aborted) return;
  noteHandler(element, listener, true, signal);
  elementsUnder(signal).add(element);
}

/** Most inline hover handlers only highlight a row. */
function readMarkup(): void {
  markupRead = document.readyState !== 'loading';
  for (const element of document.querySelectorAll(
    ':is([onmouseenter],[onmouseover]):is(:has(a,button),[aria-haspopup],nav *)',
  ))
    hoverListeners.add(element);
}

function report(channel: Channel): void {
  for (const root of unreportedRoots.take()) channel.sendMark(root, Mark.ShadowRoot);
  if (!markupRead) orElse(readMarkup, undefined);
  for (const element of hoverListeners.take().slice(0, MOST_HOVER_LISTENERS))
    if (orElse((): boolean => mayReveal(element), false)) noteHandler(element, 'hover', true);
  reportInternals(channel);
  const found = new WeakSet<Element>();
  for (const element of orElse(frameworkClickables, [])) {
    found.add(element);
    if (!byFramework.has(element)) channel.sendMark(element, Mark.Handler);
  }
  byFramework = found;
  for (const element of unreported.take())
    channel.sendMark(element, handlers.get(element)!.size > 0 ? Mark.Handler : Mark.NoHandler);
}

export function keepMarks(channel: Channel): void {
  wrap(EventTarget.prototype, 'addEventListener', (native: Passed, self: Passed, args: Passed[]): unknown => {
    const type = args[0];
    if (POINTER_EVENTS.has(type)) {
      noteFrameworkRoot(self, type);
      if (self instanceof NativeElement && args[1]) noteListener(self, args[1], args[2]?.signal);
    } else if (HOVER_EVENTS.has(type) && self instanceof NativeElement) hoverListeners.add(self);
    else if (type === 'load') loadHeard ||= (self ?? window) === window;
    else if (
      MOTION_EVENTS.has(type) &&
      (self === document || (self ?? window) === window) &&
      !progress.loading &&
      currentCause()
    )
      allMotionHeardBy = ledger.action;
    // A framework's root listens for every event there is.
    else if (
      MOTION_EVENTS.has(type) &&
      self instanceof NativeElement &&
      !Object.keys(self).some((key: string): boolean => key.startsWith('_reactListening'))
    )
      motionListeners.add(self);
    return apply(native, self, args);
  });
  wrap(EventTarget.prototype, 'removeEventListener', (native: Passed, self: Passed, args: Passed[]): unknown => {
    if (POINTER_EVENTS.has(args[0]) && handlers.has(self)) noteHandler(self, args[1], false);
    return apply(native, self, args);
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of POINTER_EVENTS) {
      wrap(
        owner,
        `on${type}`,
        (native: Passed, self: Element, args: Passed[]): unknown => {
          const result: unknown = apply(native, self, args);
          noteHandler(self, type, typeof args[0] === 'function');
          return result;
        },
        'set',
      );
    }
  }
  for (const type of HOVER_EVENTS) {
    wrap(
      HTMLElement.prototype,
      `on${type}`,
      (native: Passed, self: Element, args: Passed[]): unknown => {
        const result: unknown = apply(native, self, args);
        if (args[0]) hoverListeners.add(self);
        return result;
      },
      'set',
    );
  }
  wrap(Element.prototype, 'attachShadow', (native: Passed, self: Element, args: Passed[]): unknown => {
    const root: ShadowRoot = apply(native, self, args);
    roots.add(root);
    unreportedRoots.add(root);
    return root;
  });
  keepInternals();
  channel.on('marks', (): void => report(channel));
}
