// Which unfinished work follows from the current action.
//
// While armed, running code counts as caused unless it is known to be background. Entry points
// that we cannot wrap (scripts, observers, input) so err towards waiting, never towards early.

import { currentEvent, now } from './natives';

/** What the chain of work that led here has done. */
export interface Cause {
  readonly requested: boolean;
  /** It reads an event stream: one that it subscribed to, or one that may be the answer to what it sent. */
  readonly stream?: 'subscription' | 'answer';
}

/** A `maybe` is seldom what brings the result, so it counts only while there is no other. */
export type Kind = 'timer' | 'request' | 'foreign request' | 'reply' | 'maybe' | 'load event' | 'task';

/** All work of one signature: the same callback, or the same address. */
export interface Series {
  readonly since: number;
  lastRan: number;
  generation: number;
}

export interface Work {
  readonly kind: Kind;
  readonly label: string;
  readonly action: number;
  readonly series: Series;
  cause: Cause;
  started: number;
  /** When a timer will run; for other work, when it started. */
  due: number;
  /** 1 for the first of its series, 2 for what is started after that one ran, and so on. */
  generation: number;
}

const DIRECT: Cause = { requested: false };
/** Promise chains deeper than this lose their cause and count as caused. */
const MICROTASK_DEPTH = 64;

export const unfinished = new Set<Work>();
const allSeries = new Map<string, Series>();
const eventSources = new WeakMap<EventTarget, Work | undefined>();
export const ledger = { armed: false, action: 0, activity: 0, onActivity: (): void => {} };

/** The cause of the wrapped callback now running: null for background, undefined outside one. */
let running: Cause | null | undefined;
let microtasksLeft = 0;

export function reset(armed: boolean): void {
  ledger.armed = armed;
  ledger.action++;
  unfinished.clear();
  allSeries.clear();
}

const causeOf = (work: Work | undefined): Cause | null => (work?.action === ledger.action ? work.cause : null);

export function currentCause(): Cause | null {
  if (!ledger.armed) return null;
  if (running !== undefined) return running;
  const event = currentEvent();
  if (!event) return DIRECT;
  if (eventSources.has(event.target!)) return causeOf(eventSources.get(event.target!));
  return event.type === 'timeupdate' || event.type === 'animationiteration' ? null : DIRECT;
}

/** Listeners on `source` run as part of `work`, or as background without one. */
export function attribute(source: EventTarget, work: Work | undefined): void {
  eventSources.set(source, work);
}

export function noteActivity(): void {
  ledger.activity++;
  ledger.onActivity();
}

/** Opens a piece of work, unless the code now running is background. */
export function begin(
  kind: Kind,
  label: string,
  signature: string = label,
  delayMs: number = 0,
  cause: Cause | null = currentCause(),
): Work | undefined {
  if (!cause) return undefined;
  const started = now();
  let series = allSeries.get(signature);
  if (!series) allSeries.set(signature, (series = { since: started, lastRan: Infinity, generation: 0 }));
  const work: Work = {
    kind,
    label,
    action: ledger.action,
    series,
    cause,
    started,
    due: started + delayMs,
    generation: series.generation + 1,
  };
  unfinished.add(work);
  ledger.activity++;
  return work;
}

export function cancel(work: Work | undefined): void {
  if (work && unfinished.delete(work)) noteActivity();
}

export function finish(work: Work | undefined): void {
  if (!work) return;
  work.series.lastRan = now();
  work.series.generation = Math.max(work.series.generation, work.generation);
  cancel(work);
}

/** Finishes `work`, and makes it the cause of the callback about to run and of its microtasks. */
export function enter(work: Work | undefined): void {
  if (!ledger.armed) return;
  finish(work);
  running = causeOf(work);
  const draining = microtasksLeft > 0;
  // This is what code counts as anyway, so there is nothing to forget.
  if (running === DIRECT && !draining) return void (running = undefined);
  microtasksLeft = MICROTASK_DEPTH;
  if (!draining) void forgetAfterMicrotasks();
}

async function forgetAfterMicrotasks(): Promise<void> {
  // Each await yields one turn of the microtask queue.
  while (--microtasksLeft > 0) await undefined;
  running = undefined;
}
