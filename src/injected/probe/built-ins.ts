// The language's own functions, taken before the page's scripts can replace them. Once those have run, the probe
// calls nothing else: no global, no method of a plain array or string, and so no spread and no `for … of`.

import { classOf, genuine } from '../globals';

// oxlint-disable-next-line no-explicit-any -- a wrapper passes on whatever the page gave it
export type Passed = any;

export const { apply, construct } = Reflect;
export const { defineProperty, getOwnPropertyDescriptor, getPrototypeOf, hasOwn, keys } = Object;
export const { ceil, max, min, round } = Math;
export const { String, WeakRef } = globalThis;
export const Proxy = classOf('Proxy');
export const URL = classOf('URL');
export const { bind, call } = Function.prototype;

/** `Element`, `Node` and `EventTarget` can be reached this way, whatever has become of their names. */
function inheritedByElements(name: string): object | undefined {
  let prototype: Passed = genuine('HTMLElement')?.prototype;
  while (prototype && prototype[Symbol.toStringTag] !== name) prototype = getPrototypeOf(prototype);
  return prototype ?? undefined;
}

/** The prototype of a global class that this document may lack. */
export const prototypeOf = (name: string): object | undefined => genuine(name)?.prototype ?? inheritedByElements(name);

/** A method or a getter of a global class, as a function whose first argument is the instance. */
export function own<Result = Passed>(owner: string, name: string): (self: unknown, ...args: unknown[]) => Result {
  const descriptor = getOwnPropertyDescriptor(prototypeOf(owner) ?? {}, name);
  if (descriptor) return apply(bind, call, [descriptor.get ?? descriptor.value]);
  // The page took the class's name before we came, so only an instance still leads to its members.
  return (self: Passed, ...args: unknown[]): Result =>
    typeof self[name] === 'function' ? apply(self[name], self, args) : self[name];
}

/** A subclass with its own copy of every method. */
function withOwnMethods<Class>(Base: Class & { prototype: object }): Class {
  const Copy = class extends (Base as Passed) {};
  const { constructor: _, ...methods } = Object.getOwnPropertyDescriptors(Base.prototype);
  Object.defineProperties(Copy.prototype, methods as PropertyDescriptorMap);
  return Copy as Class;
}

export const List = withOwnMethods(globalThis.Array);
export const Map = withOwnMethods(classOf('Map'));
export const Set = withOwnMethods(classOf('Set'));
export const WeakMap = withOwnMethods(globalThis.WeakMap);
export const WeakSet = withOwnMethods(globalThis.WeakSet);

export function each<Item>(items: ArrayLike<Item>, visit: (item: Item, at: number) => void): void {
  for (let at = 0, { length } = items; at < length; at++) visit(items[at], at);
}

export const execute = own<RegExpExecArray | null>('RegExp', 'exec');
export const slice = own<string>('String', 'slice');
export const startsWith = own<boolean>('String', 'startsWith');
export const endsWith = own<boolean>('String', 'endsWith');
export const trim = own<string>('String', 'trim');
export const deref: <Item extends object>(reference: WeakRef<Item>) => Item | undefined = own('WeakRef', 'deref');
/** The browser's own, which zone.js and other libraries put theirs in place of. */
export const Promise = (async (): Promise<void> => {})().constructor as PromiseConstructor;
export const whenSettled: (promise: unknown, ...handlers: unknown[]) => unknown = call.bind(Promise.prototype.then);

/** What the page hands us may throw when it is read. That must neither leave us mute nor raise an error in it. */
export function orElse<Result>(read: () => Result, fallback: Result): Result {
  try {
    return read();
  } catch {
    return fallback;
  }
}
