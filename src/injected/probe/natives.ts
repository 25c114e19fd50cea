// The browser's own functions, taken before the page's scripts can replace them, as the language's are in built-ins.

import { apply, bind, getOwnPropertyDescriptor, own, type Passed } from './built-ins';

export * from './built-ins';

export const now: () => number = performance.now.bind(performance);
export const startTimer: (run: () => void, delayMs: number) => number = setTimeout.bind(window);
export const stopTimer: (id: number) => void = clearTimeout.bind(window);
export const beforePaint: (run: () => void) => number = requestAnimationFrame.bind(window);
export const soon: (run: () => void) => void = queueMicrotask.bind(window);

/** A page can assign to most properties of its window. */
export const ofWindow = <Value>(name: string): (() => Value) =>
  apply(bind, getOwnPropertyDescriptor(window, name)!.get!, [window]);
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

const NativeElement = Element;
export const isElement = (target: unknown): target is Element => target instanceof NativeElement;

const addListener = own<void>('EventTarget', 'addEventListener');
export function listen(target: EventTarget, type: string, listener: (event: Passed) => void, once = false): void {
  addListener(target, type, listener, { __proto__: null, capture: true, once });
}

export const firstPort = own<MessagePort>('MessageChannel', 'port1');
export const secondPort = own<MessagePort>('MessageChannel', 'port2');
const postTask = own<void>('Scheduler', 'postTask');
const tasks = scheduler;

/** Runs in a later task, behind those already queued. A timer is clamped, and a message is slower than the next paint. */
export const nextTask = (run: () => void): void => void postTask(tasks, run);
