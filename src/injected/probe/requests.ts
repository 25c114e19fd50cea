// Follows fetch and XHR with their bodies.

import { attribute, begin, currentCause, finish, type Cause, type Work } from './ledger';
import { apply, listen, prototypeOf, wrap, type Passed } from './natives';
import { progress } from './progress';
import { follow, followPromised } from './tasks';

const [NativeUrl, NativeRequest] = [URL, Request];
const BODY_READERS = ['text', 'json', 'arrayBuffer', 'blob', 'bytes', 'formData'];

/** The last two labels. It mistakes neighbours under co.uk for one site, and so only waits longer. */
const siteOf = (host: string): string => (/^[\d.]+$/.test(host) ? host : host.split('.').slice(-2).join('.'));

function beginRequest(address: unknown, { mode, keepalive }: RequestInit = {}): Work | undefined {
  let url: URL;
  try {
    url = new NativeUrl(typeof address === 'string' || address instanceof NativeUrl ? address : '', document.baseURI);
  } catch {
    return undefined;
  }
  // A request that is meant to outlive the page is a report, wherever it goes.
  const foreign =
    keepalive || (url.hostname !== '' && siteOf(url.hostname) !== siteOf(new NativeUrl(document.baseURI).hostname));
  // A reply that the page cannot read is a beacon's.
  if (foreign && mode === 'no-cors') return undefined;
  const place = url.hostname === '' ? url.protocol : url.origin + url.pathname;
  const work = begin(foreign ? 'foreign request' : 'request', `a request to ${place}`, place.replace(/\d+/g, ''));
  if (work && !foreign) work.cause = { ...work.cause, requested: true };
  return work;
}

function noteEventStream(response: Response, work: Work, stream: Cause['stream']): void {
  if (response.headers.get('content-type')?.includes('text/event-stream')) work.cause = { ...work.cause, stream };
}

let bodies = 0;
function beginBody(): Work | undefined {
  const cause = currentCause();
  if (!cause || cause.stream === 'subscription') return undefined;
  // An answer may be a subscription after all, so a silence in it gets only the short budget.
  return begin(
    cause.requested && !cause.stream ? 'request' : 'foreign request',
    'a response that is still arriving',
    `body ${bodies++}`,
  );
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
    const work = self.readyState === 1 && currentCause() ? beginRequest(addresses.get(self)) : undefined;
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
    const work = beginRequest(request?.url ?? args[0], {
      mode: args[1]?.mode ?? request?.mode,
      keepalive: args[1]?.keepalive ?? request?.keepalive,
    });
    const sends = !progress.loading && /^post$/i.test(args[1]?.method ?? request?.method);
    return follow(promise, work, (response: Response, followed: Work): void =>
      noteEventStream(response, followed, sends ? 'answer' : 'subscription'),
    );
  });
  for (const name of BODY_READERS) followPromised(Response.prototype, name, beginBody);
  const beginChunk = (): Work | undefined => (currentCause()?.requested ? beginBody() : undefined);
  followPromised(prototypeOf('ReadableStreamDefaultReader'), 'read', beginChunk);
  followPromised(prototypeOf('ReadableStream'), 'pipeTo', beginChunk);
  let iteratorsFollowed = false;
  for (const name of ['values', Symbol.asyncIterator]) {
    wrap(prototypeOf('ReadableStream'), name, (native: Passed, self: unknown, args: Passed[]): unknown => {
      const iterator: unknown = apply(native, self, args);
      if (!iteratorsFollowed) followPromised(Object.getPrototypeOf(iterator), 'next', beginChunk);
      iteratorsFollowed = true;
      return iterator;
    });
  }
  followXhr();
}
