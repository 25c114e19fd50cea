// Follows fetch and XHR with their bodies, and other browser work that ends in a promise.

import { attribute, begin, cancel, currentCause, enter, finish, ledger, type Work } from './ledger';
import { apply, listen, prototypeOf, then, wrap, type Passed } from './natives';

const [NativeUrl, NativeRequest, NativePromise] = [URL, Request, Promise];
const BODY_READERS = ['text', 'json', 'arrayBuffer', 'blob', 'bytes', 'formData'];
const PROMISED: Record<string, string[]> = {
  Blob: ['text', 'arrayBuffer', 'bytes'],
  Cache: ['match', 'matchAll', 'put', 'keys', 'delete'],
  CacheStorage: ['open', 'match', 'keys', 'has'],
  Clipboard: ['writeText', 'write'],
  Scheduler: ['postTask', 'yield'],
  SubtleCrypto: ['digest', 'sign', 'verify', 'encrypt', 'decrypt', 'importKey', 'exportKey', 'generateKey', 'deriveKey', 'deriveBits'],
};

/** The last two labels. It mistakes neighbours under co.uk for one site, and so only waits longer. */
const siteOf = (host: string): string => (/^[\d.]+$/.test(host) ? host : host.split('.').slice(-2).join('.'));

function beginRequest(address: unknown, unreadable: boolean): Work | undefined {
  let url: URL;
  try {
    url = new NativeUrl(typeof address === 'string' || address instanceof NativeUrl ? address : '', document.baseURI);
  } catch {
    return undefined;
  }
  const foreign = url.hostname !== '' && siteOf(url.hostname) !== siteOf(new NativeUrl(document.baseURI).hostname);
  // A reply that the page cannot read is a beacon's.
  if (foreign && unreadable) return undefined;
  const place = url.hostname === '' ? url.protocol : url.origin + url.pathname;
  const work = begin(foreign ? 'foreign request' : 'request', `a request to ${place}`, place.replace(/\d+/g, ''));
  if (work && !foreign) work.cause = { ...work.cause, requested: true };
  return work;
}

/** The page gets a derived promise: a handler on the original would hide its unhandled rejection. */
function follow(promise: unknown, work: Work | undefined, inspect?: (value: Passed, work: Work) => void): unknown {
  if (!(promise instanceof NativePromise)) {
    cancel(work);
    return promise;
  }
  return then(
    promise,
    (value: unknown): unknown => {
      if (work) inspect?.(value, work);
      enter(work);
      return value;
    },
    (reason: unknown): never => {
      enter(work);
      throw reason;
    },
  );
}

function followPromised(owner: object | undefined, name: string, start: () => Work | undefined): void {
  wrap(owner, name, (native: Passed, self: unknown, args: Passed[]): unknown => follow(apply(native, self, args), ledger.armed ? start() : undefined));
}

function noteEventStream(response: Response, work: Work): void {
  if (response.headers.get('content-type')?.includes('text/event-stream')) work.cause = { ...work.cause, streaming: true };
}

let bodies = 0;
function beginBody(): Work | undefined {
  const cause = currentCause();
  if (!cause || cause.streaming) return undefined;
  return begin(cause.requested ? 'request' : 'foreign request', 'a response that is still arriving', `body ${bodies++}`);
}

function followXhr(): void {
  const addresses = new WeakMap<XMLHttpRequest, unknown>();
  wrap(XMLHttpRequest.prototype, 'open', (native: Passed, self: XMLHttpRequest, args: Passed[]): unknown => {
    const result: unknown = apply(native, self, args);
    addresses.set(self, args[1]);
    return result;
  });
  wrap(XMLHttpRequest.prototype, 'send', (native: Passed, self: XMLHttpRequest, args: Passed[]): unknown => {
    const result: unknown = apply(native, self, args);
    // A synchronous request has already ended.
    const work = self.readyState === 1 && currentCause() ? beginRequest(addresses.get(self), false) : undefined;
    attribute(self, work);
    if (work) listen(self, 'loadend', (): void => finish(work), true);
    return result;
  });
}

export function followRequests(): void {
  wrap(window, 'fetch', (native: Passed, self: unknown, args: Passed[]): unknown => {
    const promise: unknown = apply(native, self, args);
    if (!currentCause()) return follow(promise, undefined);
    const request = args[0] instanceof NativeRequest ? args[0] : undefined;
    const work = beginRequest(request?.url ?? args[0], (args[1]?.mode ?? request?.mode) === 'no-cors');
    return follow(promise, work, noteEventStream);
  });
  for (const name of BODY_READERS) followPromised(Response.prototype, name, beginBody);
  const beginChunk = (): Work | undefined => (currentCause()?.requested ? beginBody() : undefined);
  followPromised(prototypeOf('ReadableStreamDefaultReader'), 'read', beginChunk);
  let iteratorsFollowed = false;
  for (const name of ['values', Symbol.asyncIterator]) {
    wrap(prototypeOf('ReadableStream'), name, (native: Passed, self: unknown, args: Passed[]): unknown => {
      const iterator: unknown = apply(native, self, args);
      if (!iteratorsFollowed) followPromised(Object.getPrototypeOf(iterator), 'next', beginChunk);
      iteratorsFollowed = true;
      return iterator;
    });
  }
  for (const [owner, names] of Object.entries(PROMISED)) {
    const prototype = prototypeOf(owner);
    for (const name of names) followPromised(prototype, name, (): Work | undefined => begin('task', `${owner}.${name}`));
  }
  followXhr();
}
