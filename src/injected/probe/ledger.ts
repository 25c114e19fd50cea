// Which unfinished work follows from the current action, and from which other work.
//
// While armed, running code counts as caused unless it is known to be background. Entry points that we cannot
// wrap (scripts, observers, input) so err towards waiting, and are taken to continue the work that ran last.

import { currentEvent, now, own, Set, targetOf, WeakMap } from './natives';
import type { Chain, Effect, Kind, Work } from './work';

/** How far up a lineage we look, and how many microtasks deep background code is still known as such. */
const DEPTH = 64;
const phaseOf = own<number>('Event', 'eventPhase');
const typeOf = own<string>('Event', 'type');

export const unfinished = new Set<Work>();
export const ledger = {
  armed: false,
  action: 0,
  activity: 0,
  onActivity: (): void => {},
  /** Hears of work as it ends. Returns false if what it starts is no longer the action's. */
  onFinished: (_work: Work): boolean => true,
};

const eventSources = new WeakMap<EventTarget, Work | undefined>();
/** `window.event` does not show this one while a message of ours is dispatched inside it. */
let heardEvent: Event | undefined;
/** Undefined until the action's input has started anything. */
let latest: Work | undefined;
let backgroundTurns = 0;
let draining = false;

export function reset(armed: boolean): void {
  ledger.armed = armed;
  ledger.action++;
  unfinished.clear();
  latest = heardEvent = undefined;
}

/** What input starts has no parent, whatever has run before it. */
export function noteInput(): void {
  latest = undefined;
  backgroundTurns = 0;
}

const isCurrent = (work: Work | undefined): work is Work => work?.action === ledger.action;

/** The work that the running code is part of: null for background, undefined for the input itself. */
export function runningWork(): Work | undefined | null {
  if (!ledger.armed || backgroundTurns > 0) return null;
  const event = heardEvent && phaseOf(heardEvent) !== 0 ? heardEvent : currentEvent();
  if (!event) return latest;
  if (!eventSources.has(targetOf(event)))
    return typeOf(event) === 'timeupdate' || typeOf(event) === 'animationiteration' ? null : latest;
  const work = eventSources.get(targetOf(event));
  return isCurrent(work) ? (latest = work) : null;
}

export const isCaused = (): boolean => runningWork() !== null;

/** Listeners on `source` run as part of `work`, or as background without one. */
export function attribute(source: EventTarget, work: Work | undefined): void {
  eventSources.set(source, work);
}

/** For a listener that is ahead of the page's own, on a source that is attributed. */
export function noteEvent(event: Event): void {
  if (ledger.armed) heardEvent = event;
}

export function noteActivity(): void {
  ledger.activity++;
  ledger.onActivity();
}

/** Credits `work` and its ancestors. */
export function noteEffect(work: Work | undefined, effect: Effect): void {
  const time = now();
  for (let steps = 0; work && steps < DEPTH; work = work.parent, steps++) {
    work.chain.last[effect] = time;
    if (effect !== 'ornament' && work.fruit !== 'text') work.fruit = effect === 'text' ? 'text' : 'some';
  }
}

function predecessor(work: Work | undefined, kind: Kind, likeness: string): Work | undefined {
  for (let steps = 0; work && steps < DEPTH; work = work.parent, steps++) {
    if (work.likeness === likeness) return work;
    // A request to a new address is progress, so what follows it starts afresh.
    if (kind !== 'request' && work.kind === 'request' && work.likeness && work.round === 1) break;
    // A loop of requests or replies has a budget of its own, and may yield on each round.
    if (likeness === 'yield' && (work.kind === 'request' || work.kind === 'reply')) break;
  }
  return undefined;
}

const newChain = (since: number): Chain => ({
  since,
  last: { ornament: -Infinity, style: -Infinity, tick: -Infinity, text: -Infinity, request: -Infinity },
});

/** Opens a piece of work, unless the code now running is background. With a null likeness it continues no chain. */
export function begin(
  kind: Kind,
  label: string,
  likeness: string | null = label,
  delay: number = 0,
  parent: Work | undefined | null = runningWork(),
): Work | undefined {
  if (parent === null) return undefined;
  const started = now();
  const before = likeness === null ? undefined : predecessor(parent, kind, likeness);
  const work: Work = {
    kind,
    label,
    action: ledger.action,
    started,
    delay,
    parent,
    likeness: likeness ?? undefined,
    chain: before?.chain ?? newChain(started),
    round: (before?.round ?? 0) + 1,
    repeats: false,
    overtaken: false,
    fruit: 'none',
    exchange: parent?.exchange,
  };
  unfinished.add(work);
  ledger.activity++;
  return work;
}

export function cancel(work: Work | undefined): void {
  if (work && unfinished.delete(work)) noteActivity();
}

/** Returns whether what follows from `work` is the action's. */
export function finish(work: Work | undefined): boolean {
  if (!isCurrent(work)) return false;
  const goesOn = !unfinished.has(work) || ledger.onFinished(work);
  if (goesOn) latest = work;
  cancel(work);
  return goesOn;
}

/** Finishes `work`, and makes the callback that is about to run, with its microtasks, a part of it. */
export function enter(work: Work | undefined): void {
  if (!ledger.armed) return;
  backgroundTurns = finish(work) ? 0 : DEPTH;
  if (backgroundTurns > 0 && !draining) void drain();
}

async function drain(): Promise<void> {
  draining = true;
  // Each await yields one turn of the microtask queue.
  for (; backgroundTurns > 0; backgroundTurns--) await undefined;
  backgroundTurns = 0;
  draining = false;
}
