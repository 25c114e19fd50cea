// Follows fetch and XHR with their bodies.

import { isLoading } from './facts';
import { attribute, begin, finish, isCaused, noteEffect, noteEvent, runningWork } from './ledger';
import { noteFailedFetch, noteFailedXhr, noteRefusedFetch, type Sent } from './mishaps';
import {
  apply,
  classOf,
  each,
  execute,
  getPrototypeOf,
  listen,
  orElse,
  own,
  prototypeOf,
  startsWith,
  String,
  URL,
  WeakMap,
  type Passed,
} from './natives';
import { afterCall, wrap } from './stand-ins';
import { follow, followPromised } from './tasks';
import type { Work } from './work';

const NativeRequest = classOf('Request');
const BODY_READERS = ['text', 'json', 'arrayBuffer', 'blob', 'bytes', 'formData'];
const baseOf = own<string>('Node', 'baseURI');
const hrefOf = own<string>('URL', 'href');
const hostOf = own<string>('URL', 'hostname');
const [urlOf, methodOf, modeOf, keepaliveOf] = ['url', 'method', 'mode', 'keepalive'].map((name: string) =>
  own('Request', name),
);
const headersOf = own<Headers>('Response', 'headers');
const headerOf = own<string | null>('Headers', 'get');
const stateOf = own<number>('XMLHttpRequest', 'readyState');
const upperCase = own<string>('String', 'toUpperCase');

/** Requests for one job or one page of a list differ only in their numbers. */
function withoutDigits(text: string): string {
  let kept = '';
  each(text, (letter: string): void => void (kept += letter >= '0' && letter <= '9' ? '' : letter));
  return kept;
}

function beginRequest(address: unknown, { method, mode, keepalive }: RequestInit): Sent | undefined {
  const url = new URL(typeof address === 'string' || address instanceof URL ? address : '', baseOf(document));
  // Neither the query nor a password in the address is told.
  const parts = execute(/^(\w+:\/\/)(?:[^/]*@)?([^?#]*)/, hrefOf(url));
  const place = parts ? parts[1] + parts[2] : execute(/^[^:]*:/, hrefOf(url))![0];
  const work = begin('request', `a request to ${place}`, withoutDigits(place));
  if (!work) return undefined;
  work.exchange = { host: hostOf(url), opaque: mode === 'no-cors', keepalive: !!keepalive };
  noteEffect(work.parent, 'request');
  return { work, place, method: upperCase(String(method ?? 'GET')) };
}

function beginFetch(given: Passed, init: Passed): Sent | undefined {
  if (!(given instanceof NativeRequest)) return beginRequest(given, init ?? {});
  return beginRequest(urlOf(given), {
    method: init?.method ?? methodOf(given),
    mode: init?.mode ?? modeOf(given),
    keepalive: init?.keepalive ?? keepaliveOf(given),
  });
}

function noteResponse(sent: Sent, response: Response): void {
  if (startsWith(headerOf(headersOf(response), 'content-type') ?? '', 'text/event-stream'))
    sent.work.exchange!.stream = sent.method === 'POST' && !isLoading() ? 'answer' : 'subscription';
  noteRefusedFetch(sent, response);
}

function beginBody(): Work | undefined {
  const exchange = runningWork()?.exchange;
  if (exchange?.stream === 'subscription') return undefined;
  return begin(exchange ? 'request' : 'reply', 'a response that is still arriving', null);
}

function followXhr(): void {
  const opened = new WeakMap<XMLHttpRequest, Passed[]>();
  afterCall(XMLHttpRequest.prototype, 'open', (request: XMLHttpRequest, args: Passed[]): void => {
    opened.set(request, args);
    each(['readystatechange', 'load', 'loadend'], (type: string): void => listen(request, type, noteEvent));
  });
  afterCall(XMLHttpRequest.prototype, 'send', (request: XMLHttpRequest): void => {
    const args = opened.get(request);
    // A synchronous request has already ended.
    const isFollowed = args && stateOf(request) === 1 && isCaused();
    const sent = isFollowed ? orElse(() => beginRequest(args[1], { method: args[0] }), undefined) : undefined;
    attribute(request, sent?.work);
    if (!sent) return;
    let aborted = false;
    listen(request, 'abort', (): void => void (aborted = true), true);
    const ended = (): void => {
      if (!aborted && opened.get(request) === args) noteFailedXhr(sent, request);
      finish(sent.work);
    };
    listen(request, 'loadend', ended, true);
  });
}

export function followRequests(): void {
  wrap(window, 'fetch', (native: Passed, self: unknown, args: Passed[]): unknown => {
    const promise: unknown = apply(native, self, args);
    const sent = isCaused() ? orElse((): Sent | undefined => beginFetch(args[0], args[1]), undefined) : undefined;
    if (!sent) return follow(promise, undefined);
    return follow(
      promise,
      sent.work,
      (response: Response): void => noteResponse(sent, response),
      (reason: unknown): void => noteFailedFetch(sent, reason),
    );
  });
  for (const name of BODY_READERS) followPromised(prototypeOf('Response'), name, beginBody);
  const beginChunk = (): Work | undefined => (runningWork()?.exchange ? beginBody() : undefined);
  followPromised(prototypeOf('ReadableStreamDefaultReader'), 'read', beginChunk);
  followPromised(prototypeOf('ReadableStream'), 'pipeTo', beginChunk);
  let iteratorsFollowed = false;
  for (const name of ['values', Symbol.asyncIterator]) {
    afterCall(prototypeOf('ReadableStream'), name, (_: unknown, __: unknown, iterator: object): void => {
      if (!iteratorsFollowed) followPromised(getPrototypeOf(iterator), 'next', beginChunk);
      iteratorsFollowed = true;
    });
  }
  followXhr();
}
