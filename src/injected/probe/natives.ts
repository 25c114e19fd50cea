// The browser's own functions, taken before the page's scripts can replace them, as the language's are in built-ins.

import { classOf, ofWindow } from '../globals';
import { own, prototypeOf, type Passed } from './built-ins';

export * from './built-ins';
export { classOf, ofWindow };

const clock = ofWindow<Performance>('performance')();
export const now: () => number = clock.now.bind(clock);
export const startTimer: (run: () => void, delayMs: number) => number = setTimeout.bind(window);
export const stopTimer: (id: number) => void = clearTimeout.bind(window);
export const beforePaint: (run: () => void) => number = requestAnimationFrame.bind(window);
export const soon: (run: () => void) => void = queueMicrotask.bind(window);

export const currentEvent = ofWindow<Event | undefined>('event');
export const targetOf = own<EventTarget>('Event', 'target');
export const readyState = own<DocumentReadyState>('Document', 'readyState');
export const matches = own<boolean>('Element', 'matches');
export const textOf = own<string>('Node', 'textContent');
export const selectFirst = own<Element | null>('Document', 'querySelector');
const selectInDocument = own<NodeListOf<Element>>('Document', 'querySelectorAll');
const selectInElement = own<NodeListOf<Element>>('Element', 'querySelectorAll');
export const selectAll = (root: ParentNode, selector: string): NodeListOf<Element> =>
  (root === document ? selectInDocument : selectInElement)(root, selector);

const ELEMENT = prototypeOf('Element');
const isPrototypeOf = own<boolean>('Object', 'isPrototypeOf');
export const isElement = (target: unknown): target is Element => isPrototypeOf(ELEMENT, target);

const addListener = own<void>('EventTarget', 'addEventListener');
export function listen(target: EventTarget, type: string, listener: (event: Passed) => void, once = false): void {
  addListener(target, type, listener, { __proto__: null, capture: true, once });
}

export const firstPort = own<MessagePort>('MessageChannel', 'port1');
export const secondPort = own<MessagePort>('MessageChannel', 'port2');
const postTask = own<void>('Scheduler', 'postTask');
const tasks = ofWindow('scheduler')();

/** Runs in a later task, behind those already queued. A timer is clamped, and a message is slower than the next paint. */
export const nextTask = (run: () => void): void => void postTask(tasks, run);
