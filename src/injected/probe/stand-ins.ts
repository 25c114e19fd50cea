// The way we stand in for the browser's functions. A Proxy keeps the name, the length and the native-looking source.

import { genuine } from '../globals';
import { apply, construct, defineProperty, getOwnPropertyDescriptor, Proxy, type Passed } from './built-ins';

type Trap = (native: (...args: Passed[]) => Passed, self: Passed, args: Passed[]) => unknown;
type Part = 'value' | 'set';

/** Absent APIs are skipped. */
export function wrap(owner: object | undefined, name: PropertyKey, trap: Trap, part: Part = 'value'): void {
  const descriptor = owner && getOwnPropertyDescriptor(owner, name);
  if (typeof descriptor?.[part] !== 'function') return;
  // With a prototype, a `get` that the page adds to all objects would become a trap.
  const standIn = new Proxy(descriptor[part], { __proto__: null, apply: trap } as Passed);
  defineProperty(owner, name, { __proto__: null, ...descriptor, [part]: standIn } as Passed);
}

/** Tells of each call that has returned. */
export function afterCall(
  owner: object | undefined,
  name: PropertyKey,
  called: (self: Passed, args: Passed[], result: Passed) => void,
  part?: Part,
): void {
  const trap = (native: Passed, self: Passed, args: Passed[]): unknown => {
    const result: unknown = apply(native, self, args);
    called(self, args, result);
    return result;
  };
  wrap(owner, name, trap, part);
}

export function onConstruct<Made>(name: string, made: (instance: Made) => void): void {
  const Native = genuine(name);
  if (!Native) return;
  const StandIn: Passed = new Proxy(Native, {
    __proto__: null,
    construct(_: unknown, args: unknown[], newTarget: Passed): object {
      const instance = construct(Native, args, newTarget === StandIn ? Native : newTarget) as object;
      made(instance as Made);
      return instance;
    },
  } as Passed);
  (window as Passed)[name] = Native.prototype.constructor = StandIn;
}
