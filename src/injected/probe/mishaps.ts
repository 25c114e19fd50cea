// What went wrong in the action's work: requests that failed, and exceptions that nothing caught.

import type { Mishap } from '../generated/calls';
import { facts, isLoading } from './facts';
import { begin, cancel, isCaused, ledger } from './ledger';
import { classOf, List, listen, orElse, own, Set, slice, String, whenSettled, type Passed } from './natives';
import type { Exchange, Work } from './work';

export interface Sent {
  work: Work;
  method: string;
  /** The address, without its query. */
  place: string;
}

const MOST_KEPT = 50;
const statusOf = own<number>('Response', 'status');
const copyOf = own<Response>('Response', 'clone');
const streamOf = own<ReadableStream | null>('Response', 'body');
const readerOf = own<ReadableStreamDefaultReader>('ReadableStream', 'getReader');
const readChunk = own<Promise<unknown>>('ReadableStreamDefaultReader', 'read');
const stopReading = own<Promise<void>>('ReadableStreamDefaultReader', 'cancel');
const Decoder = classOf('TextDecoder');
const decode = own<string>('TextDecoder', 'decode');
const xhrStatusOf = own<number>('XMLHttpRequest', 'status');
const xhrBodyOf = own<unknown>('XMLHttpRequest', 'response');
const NativeErrorEvent = classOf('ErrorEvent');
const NativeError: ErrorConstructor = Object.getPrototypeOf(TypeError);
const messageOf = own<string>('ErrorEvent', 'message');
const errorOf = own<unknown>('ErrorEvent', 'error');
const reasonOf = own<unknown>('PromiseRejectionEvent', 'reason');
const { stringify } = JSON;
const nothing = (): void => {};

const kept = new List<{ action: number; exchange?: Exchange; mishap: Mishap }>();
/** What the page throws whether or not it is acted on. */
const habitual = new Set<string>();
/** Its request's own line says more. */
let lastFetchFailure: unknown;

function keep(action: number, mishap: Mishap, exchange?: Exchange): void {
  if (kept[0]?.action !== ledger.action) kept.length = 0;
  if (action === ledger.action && kept.length < MOST_KEPT) kept.push({ action, exchange, mishap });
}

function keepRequest({ work, method, place }: Sent, status: number, text: string): Mishap {
  const mishap = { request: { method, place, status }, text };
  keep(work.action, mishap, work.exchange);
  return mishap;
}

export function noteRefusedFetch(sent: Sent, response: Response): void {
  if (statusOf(response) < 400 || sent.work.action !== ledger.action) return;
  const mishap = keepRequest(sent, statusOf(response), '');
  const stream = streamOf(copyOf(response));
  if (!stream) return;
  const reader = readerOf(stream);
  const work = begin('reply', 'the text of an error', null);
  const ended = (chunk: Passed): void => {
    mishap.text = orElse((): string => decode(new Decoder(), chunk.value), '');
    whenSettled(stopReading(reader), nothing, nothing);
    cancel(work);
  };
  whenSettled(readChunk(reader), ended, ended);
}

export function noteFailedFetch(sent: Sent, reason: Passed): void {
  // Anything else is the reason that the page gave for aborting it.
  if (orElse((): unknown => reason.name, '') !== 'TypeError') return;
  lastFetchFailure = reason;
  keepRequest(sent, 0, '');
}

export function noteFailedXhr(sent: Sent, request: XMLHttpRequest): void {
  const status = xhrStatusOf(request);
  if (status > 0 && status < 400) return;
  keepRequest(sent, status, status === 0 ? '' : describe(xhrBodyOf(request) ?? ''));
}

const describe = (value: unknown): string =>
  orElse(
    (): string => (typeof value !== 'object' || value instanceof NativeError ? String(value) : stringify(value)),
    '',
  );

function noteThrown(thrown: unknown): void {
  if (thrown === lastFetchFailure || orElse((): boolean => (thrown as Error).name === 'AbortError', false)) return;
  const text = describe(thrown);
  if (!isCaused()) {
    if (habitual.size < MOST_KEPT) habitual.add(text);
  } else if (!habitual.has(text)) keep(ledger.action, { text });
}

export function followExceptions(): void {
  listen(window, 'error', (event: Event): void => {
    // A resize observer's complaint about its loop comes as an error with nothing thrown.
    if (event instanceof NativeErrorEvent && (errorOf(event) !== null || messageOf(event) === 'Script error.'))
      noteThrown(errorOf(event) ?? messageOf(event));
  });
  listen(window, 'unhandledrejection', (event: Event): void => {
    if (event.isTrusted) noteThrown(reasonOf(event));
  });
}

/** What another site fails at is only told while it may be why nothing happened. So is all that a load runs into. */
function isWorthTelling(exchange: Exchange | undefined): boolean {
  if (isLoading() && facts.content === 'full') return false;
  if (!exchange || (facts.isOwnSite(exchange.host) && !exchange.keepalive)) return true;
  return !exchange.opaque && !exchange.keepalive && !(isLoading() && facts.answered);
}

export function takeMishaps(longestText: number): Mishap[] {
  const told = new List<Mishap>();
  kept.forEach(({ action, exchange, mishap }): void => {
    if (action === ledger.action && isWorthTelling(exchange))
      told.push({ ...mishap, text: slice(mishap.text, 0, longestText) });
  });
  kept.length = 0;
  return told;
}
