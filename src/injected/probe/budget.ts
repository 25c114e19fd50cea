// How long each piece of work is worth waiting for. docs/waiting.md explains these budgets.

import type { Work } from './ledger';
import { rippleLengths } from './motion';
import { orElse } from './natives';
import { Content, contentShown, looksBusy, progress } from './progress';

const BRIEF_MS = 120;
const SHORT_MS = 300;
const LONG_MS = 1000;
const FOREIGN_MS = 1500;
const CHAIN_MS = 2500;
/** Beyond this many rounds, a chain of requests is a poll. */
const LONGEST_CHAIN = 8;
/** Half a second of frames. */
const FRUITLESS_ROUNDS = 30;

const answered = (): boolean => (progress.loading ? contentShown() !== Content.None : progress.changed);
const loadedInFull = (): boolean => progress.loading && contentShown() === Content.Full;

/** Whether a repeating piece of work is polling or drawing, as opposed to ticking. */
const advances = (work: Work): boolean => work.cause.requested || progress.advancedAt >= work.series.lastRan - BRIEF_MS;

const tidying = new WeakMap<Work, boolean>();

/** Whether a timer only takes a ripple away, being exactly as long as one. A round length could be chance. */
function tidiesUp(work: Work): boolean {
  const delay = Math.round(work.due - work.started);
  if (delay <= SHORT_MS || delay % 100 === 0 || work.label !== 'a timer') return false;
  if (!tidying.has(work)) tidying.set(work, orElse(rippleLengths, []).includes(delay));
  return tidying.get(work)!;
}

function timerLimit(work: Work): number {
  const { since } = work.series;
  if (tidiesUp(work)) return since;
  if (loadedInFull()) return Math.max(progress.parsedAt, work.cause.requested ? since : 0) + BRIEF_MS;
  // A frame may never come in a hidden document.
  if (work.generation === 1) return work.due + LONG_MS;
  // A spinner on a page that is loading may be part of it for good.
  if (looksBusy() && (work.cause.requested || !progress.loading)) return since + CHAIN_MS;
  if (advances(work)) return since + LONG_MS + (answered() ? 0 : SHORT_MS);
  return answered() || work.generation > FRUITLESS_ROUNDS ? since + SHORT_MS : since + LONG_MS + SHORT_MS;
}

function chainLimit({ generation, series }: Work): number {
  if (generation <= 2) return Infinity;
  return series.since + (generation <= LONGEST_CHAIN || looksBusy() ? CHAIN_MS : LONG_MS);
}

/** The time after which `work` is no longer waited for. */
export function limitOf(work: Work): number {
  const { since } = work.series;
  switch (work.kind) {
    case 'timer':
      return timerLimit(work);
    case 'request':
      return Math.min(chainLimit(work), loadedInFull() ? work.started + FOREIGN_MS : Infinity);
    case 'foreign request':
      if (looksBusy()) return progress.loading ? since + CHAIN_MS : chainLimit(work);
      if (!progress.loading) return since + (answered() ? LONG_MS : FOREIGN_MS);
      if (!answered()) return chainLimit(work);
      return loadedInFull() ? Math.min(since, progress.parsedAt) + SHORT_MS : since + LONG_MS;
    case 'reply':
      if (looksBusy()) return Math.min(chainLimit(work), work.started + CHAIN_MS);
      return loadedInFull()
        ? since + SHORT_MS
        : Math.min(chainLimit(work), work.started + (answered() ? LONG_MS : FOREIGN_MS));
    case 'maybe':
      return answered() && !looksBusy() ? -Infinity : since + FOREIGN_MS;
    case 'load event':
      return progress.parsedAt + (loadedInFull() ? SHORT_MS : answered() ? LONG_MS : Infinity);
    case 'task':
      return Math.min(chainLimit(work), work.started + CHAIN_MS);
  }
}

/** Whether giving up on `work` may have left the page unfinished. */
export function worthReporting(work: Work): boolean {
  if (work.kind === 'request' || work.kind === 'task') return true;
  if (work.kind === 'foreign request') return !progress.loading || looksBusy();
  if (!progress.loading && looksBusy()) return true;
  return (
    work.kind === 'timer' &&
    work.generation > 1 &&
    (loadedInFull() ? progress.grewAt >= work.series.lastRan - BRIEF_MS : advances(work))
  );
}
