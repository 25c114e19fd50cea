// The browser's own functions, taken before the page's scripts run, and the way we stand in for them.

export const { apply, construct } = Reflect;
const { getOwnPropertyDescriptor, defineProperty } = Object;
const NativeProxy = Proxy;
const { addEventListener: addListener } = EventTarget.prototype;
const { then: promiseThen } = Promise.prototype;
const eventGetter = getOwnPropertyDescriptor(window, 'event')?.get;

export const now: () => number = performance.now.bind(performance);
export const startTimer: (run: () => void, delayMs: number) => number = setTimeout.bind(window);
export const stopTimer: (id: number) => void = clearTimeout.bind(window);
export const requestFrame: (run: () => void) => number = requestAnimationFrame.bind(window);
export const sourceOf: (callback: unknown) => string = Function.prototype.call.bind(Function.prototype.toString);
export const currentEvent = (): Event | undefined => eventGetter && apply(eventGetter, window, []);
export const Observer = MutationObserver;

export function listen(target: EventTarget, type: string, listener: (event: Event) => void, once = false): void {
  apply(addListener, target, [type, listener, { capture: true, once }]);
}

// oxlint-disable-next-line unicorn/no-thenable -- this module is bundled, never awaited
export function then(
  promise: unknown,
  fulfilled: (value: unknown) => unknown,
  rejected: (reason: unknown) => unknown,
): unknown {
  return apply(promiseThen, promise, [fulfilled, rejected]);
}

// oxlint-disable-next-line no-explicit-any -- a wrapper passes on whatever the page gave it
export type Passed = any;
export type Trap = (native: (...args: Passed[]) => Passed, self: Passed, args: Passed[]) => unknown;

/** A Proxy keeps the function's name, length and native-looking source. Absent APIs are skipped. */
export function wrap(owner: object | undefined, name: PropertyKey, trap: Trap, part: 'value' | 'set' = 'value'): void {
  const descriptor = owner && getOwnPropertyDescriptor(owner, name);
  if (typeof descriptor?.[part] !== 'function') return;
  defineProperty(owner, name, { ...descriptor, [part]: new NativeProxy(descriptor[part], { apply: trap }) });
}

export function onConstruct<Made>(name: string, made: (instance: Made) => void): void {
  const globals = window as Passed;
  const Native = globals[name];
  if (!Native) return;
  const StandIn: Passed = new NativeProxy(Native, {
    construct(_: unknown, args: unknown[], newTarget: Passed): object {
      const instance = construct(Native, args, newTarget === StandIn ? Native : newTarget) as object;
      made(instance as Made);
      return instance;
    },
  });
  globals[name] = Native.prototype.constructor = StandIn;
}

/** A page may have replaced any DOM method, as polyfills do. That must neither leave us mute nor raise an error in it. */
export function orElse<Result>(read: () => Result, fallback: Result): Result {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** The prototype of a global class that this document may lack. */
export const prototypeOf = (name: string): object | undefined => (window as Passed)[name]?.prototype;

const NativeChannel = MessageChannel;
const { postMessage: post } = MessagePort.prototype;
const afterHop: (() => void)[] = [];
let hops: MessageChannel | undefined;

/** Runs in a later task, behind those already queued, without a timer's clamping. */
export function nextTask(run: () => void): void {
  if (!hops) {
    hops = new NativeChannel();
    listen(hops.port1, 'message', (): void => afterHop.shift()?.());
    hops.port1.start();
  }
  afterHop.push(run);
  apply(post, hops.port2, [0]);
}
