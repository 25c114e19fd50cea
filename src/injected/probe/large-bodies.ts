// The browser copies the whole body of an intercepted request to Rust, which is slow for a large one and ends the
// connection for a huge one. So before such a body leaves, Rust is told to stop intercepting.

import { classOf } from '../globals';
import { apply, orElse, URL, WeakMap, type Passed } from './built-ins';
import { wrap } from './stand-ins';

const LARGE = 1 << 20;
/** Rust knows this path, and lets no request for it out. */
const WARNING = '/.intentic-large-body';

const [Blob, FormData, Request] = [classOf('Blob'), classOf('FormData'), classOf('Request')];
const { XMLHttpRequest } = globalThis;
const { open, send } = XMLHttpRequest.prototype;
const { forEach } = FormData.prototype;
const addresses = new WeakMap<XMLHttpRequest, string>();
let warned = false;

const baseOf = (): string => globalThis.document?.baseURI ?? location.href;

function sizeOf(body: Passed): number {
  if (!(body instanceof FormData)) return body instanceof Blob ? body.size : (body?.byteLength ?? body?.length ?? 0);
  let size = 0;
  apply(forEach, body, [(part: unknown): number => (size += sizeOf(part))]);
  return size;
}

/** A synchronous request returns only once Rust has acted. The page's content policy allows one to this host. */
function warn(address: () => string, isLarge: () => boolean): void {
  orElse((): void => {
    if (warned || !isLarge()) return;
    warned = true;
    const request = new XMLHttpRequest();
    apply(open, request, ['HEAD', new URL(WARNING, new URL(address(), baseOf())), false]);
    apply(send, request, []);
  }, undefined);
}

export function warnOfLargeBodies(ownerOfFetch: object): void {
  wrap(ownerOfFetch, 'fetch', (native: Passed, self: unknown, args: Passed[]): unknown => {
    const { 0: input, 1: init } = args;
    const isRequest = input instanceof Request;
    // A Request does not tell the size of its body.
    warn(
      (): string => (isRequest ? input.url : input),
      (): boolean => sizeOf(init?.body) > LARGE || (isRequest && input.body !== null),
    );
    return apply(native, self, args);
  });
  wrap(XMLHttpRequest.prototype, 'open', (native: Passed, self: unknown, args: Passed[]): void => {
    apply(native, self, args);
    addresses.set(self as XMLHttpRequest, args[1]);
  });
  wrap(XMLHttpRequest.prototype, 'send', (native: Passed, self: unknown, args: Passed[]): unknown => {
    warn(
      (): string => addresses.get(self as XMLHttpRequest)!,
      (): boolean => sizeOf(args[0]) > LARGE,
    );
    return apply(native, self, args);
  });
}
