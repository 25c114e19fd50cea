// The browser's own functions, taken before the page's scripts can replace them. Once those have run, the probe
// calls nothing else: no global, no method of a plain array or string, and so no spread and no `for … of`.

// oxlint-disable-next-line no-explicit-any -- a wrapper passes on whatever the page gave it
export type Passed = any;

export const { apply, construct } = Reflect;
export const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, hasOwn, keys } = Object;
export const { ceil, max, min, round } = Math;
export const { Proxy, String, URL, WeakRef } = window;
const { bind, call } = Function.prototype;

/** The prototype of a global class that this document may lack. */
export const prototypeOf = (name: string): object | undefined => (window as Passed)[name]?.prototype;

/** A method or a getter of a global class, as a function whose first argument is the instance. */
export function own<Result = Passed>(owner: string, name: string): (self: unknown, ...args: unknown[]) => Result {
  const descriptor = getOwnPropertyDescriptor(prototypeOf(owner)!, name)!;
  return apply(bind, call, [descriptor.get ?? descriptor.value]);
}

/** A subclass with its own copy of every method. */
function withOwnMethods<Class>(Base: Class & { prototype: object }): Class {
  const Copy = class extends (Base as Passed) {};
  const { constructor: _, ...methods } = Object.getOwnPropertyDescriptors(Base.prototype);
  Object.defineProperties(Copy.prototype, methods as PropertyDescriptorMap);
  return Copy as Class;
}

export const List = withOwnMethods(window.Array);
export const Map = withOwnMethods(window.Map);
export const Set = withOwnMethods(window.Set);
export const WeakMap = withOwnMethods(window.WeakMap);
export const WeakSet = withOwnMethods(window.WeakSet);

export function each<Item>(items: ArrayLike<Item>, visit: (item: Item, at: number) => void): void {
  for (let at = 0, { length } = items; at < length; at++) visit(items[at], at);
}

export const execute = own<RegExpExecArray | null>('RegExp', 'exec');
export const slice = own<string>('String', 'slice');
export const startsWith = own<boolean>('String', 'startsWith');
export const endsWith = own<boolean>('String', 'endsWith');
export const trim = own<string>('String', 'trim');
export const deref: <Item extends object>(reference: WeakRef<Item>) => Item | undefined = own('WeakRef', 'deref');
export const whenSettled = own<unknown>('Promise', 'then');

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

/** What the page hands us may throw when it is read. That must neither leave us mute nor raise an error in it. */
export function orElse<Result>(read: () => Result, fallback: Result): Result {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const NativeChannel = MessageChannel;
export const firstPort = own<MessagePort>('MessageChannel', 'port1');
export const secondPort = own<MessagePort>('MessageChannel', 'port2');
const startPort = own<void>('MessagePort', 'start');
const post = own<void>('MessagePort', 'postMessage');
const afterHop = new List<() => void>();
let hops: MessageChannel | undefined;

/** Runs in a later task, behind those already queued, without a timer's clamping. */
export function nextTask(run: () => void): void {
  if (!hops) {
    hops = new NativeChannel();
    listen(firstPort(hops), 'message', (): void => afterHop.shift()?.());
    startPort(firstPort(hops));
  }
  afterHop.push(run);
  post(secondPort(hops), 0);
}
