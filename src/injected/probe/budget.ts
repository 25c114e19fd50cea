// How long a piece of work is waited for, and whether giving it up is reported. docs/waiting.md has these rules in
// words. Nothing here reads the page or the clock.

import type { Content, Sign } from '../channel';
import { BRIEF_MS, LONG_MS, QUIET_MS, SECOND_MS } from '../generated/spans';
import type { Fruit, Work } from './work';

/** A timer of more than this is an expiry, and no part of the action. */
export const HORIZON_MS = 10_000;
/** A chain of more rounds than this is a loop. */
export const STEPS = 2;
/** As many for one that shows nothing on the way, and the most times that an action's motion is skipped. */
export const MOST_STEPS = 3 * STEPS;
/** An action that starts timers of this many lengths has set off the housekeeping of a large app. */
export const MANY_DELAYS = 4;

export interface Facts {
  /** How much a loading page shows. Undefined after an action. */
  content: Content | undefined;
  parsedAt: number;
  /** The action has changed something besides ornaments. */
  touched: boolean;
  /** The action has changed text or controls, or a loading page shows some. */
  answered: boolean;
  /** When it last did. */
  answeredAt: number;
  /** The action has started timers of many lengths. */
  crowded: boolean;
  /** The action's last input put text in a field, which pages answer after a pause. */
  typed: boolean;
  sign: Sign;
  /** A loop or a connection that was there before the action may pick its work up. */
  hasCarrier: boolean;
  isOwnSite(host: string): boolean;
  /** The most that has come of timers of this length, if any has run for an earlier action on this document. */
  fruitOf(delay: number): Fruit | undefined;
}

export interface Budget {
  /** The time after which the work is no longer waited for. */
  until: number;
  /** Whether it could still bring the result then, so that `pending` must name it. */
  reported: boolean;
}

const IGNORED: Budget = { until: -Infinity, reported: false };
const TO_THE_CAP: Budget = { until: Infinity, reported: true };

const earlier = (one: number, other: number): number => (one < other ? one : other);
const later = (one: number, other: number): number => (one > other ? one : other);
/** A shorter timer only yields its turn. */
export const isPause = (delay: number): boolean => delay > BRIEF_MS / 2;
export const isLoop = ({ round, repeats }: Work): boolean => round > (repeats ? 1 : STEPS);

/** Whether a large app has given its answer, so that what else it does is taken for housekeeping. */
const tidiesUp = ({ content, crowded, answered, sign }: Facts): boolean =>
  content === undefined && crowded && answered && sign === 'none';

/** How long work gets that may never end: the less, the more the page has to show. */
function allowance({ content, answered, sign }: Facts): number {
  if (sign !== 'none') return Infinity;
  return content === 'full' ? QUIET_MS : answered ? SECOND_MS : LONG_MS;
}

function forStep({ started, delay, repeats }: Work, facts: Facts): Budget {
  // A hidden document is never painted.
  const untilItRuns = { until: started + delay + SECOND_MS, reported: true };
  if (facts.sign !== 'none') return untilItRuns;
  const mayBeDebounce = facts.typed && !facts.crowded;
  if (facts.answered && delay >= SECOND_MS && !mayBeDebounce) return IGNORED;
  // An interval's first turn may be its only one, as with all of RxJS's timers. A slow one is mostly a caret.
  if (facts.touched && repeats && delay > QUIET_MS && !mayBeDebounce) return IGNORED;
  if (delay > SECOND_MS) return { until: -Infinity, reported: !facts.crowded };
  const fruit = facts.fruitOf(delay);
  if (!isPause(delay) || !facts.touched || facts.typed || fruit === 'text') return untilItRuns;
  if (!tidiesUp(facts)) return fruit === 'none' ? IGNORED : untilItRuns;
  return fruit === undefined && started + delay <= facts.answeredAt + QUIET_MS ? untilItRuns : IGNORED;
}

function forLoop(work: Work, facts: Facts): Budget {
  const { since, last } = work.chain;
  if (last.request >= since && isPause(work.delay)) return { until: since + allowance(facts), reported: true };
  const isShort = !work.repeats && work.round <= MOST_STEPS;
  if (isShort && !isPause(work.delay)) return forStep(work, facts);
  const drewAt = later(last.style, last.ornament);
  const isSlow = work.delay > QUIET_MS;
  // What writes, or draws without a pause, is on its way somewhere.
  const movedAt = isSlow ? last.text : later(last.text, drewAt);
  const isMoving = movedAt >= work.started - QUIET_MS;
  if (isMoving || facts.sign !== 'none')
    return { until: since + LONG_MS, reported: isMoving || facts.sign === 'still' };
  // A clock, or a blinking caret.
  if (later(last.tick, drewAt) >= since) return IGNORED;
  if (isShort) {
    const step = forStep(work, facts);
    return { until: earlier(step.until, since + LONG_MS), reported: step.reported };
  }
  const mayBeTheWay = !facts.touched && work.kind === 'timer';
  return { until: later(since, movedAt) + (mayBeTheWay ? LONG_MS : QUIET_MS), reported: mayBeTheWay };
}

function forTimer(work: Work, facts: Facts): Budget {
  if (facts.content !== 'full') return isLoop(work) ? forLoop(work, facts) : forStep(work, facts);
  const from = work.exchange ? later(facts.parsedAt, work.chain.since) : facts.parsedAt;
  return { until: from + BRIEF_MS, reported: work.round > STEPS && work.parent?.fruit === 'text' };
}

function forRequest(work: Work, facts: Facts): Budget {
  const { host, opaque, keepalive, stream } = work.exchange!;
  const isOwn = facts.isOwnSite(host);
  if (opaque && !isOwn) return IGNORED;
  const loopEnd = isLoop(work) && facts.sign === 'none' ? work.chain.since + LONG_MS : Infinity;
  if (isOwn && !keepalive && !stream)
    return { until: earlier(loopEnd, facts.content === 'full' ? work.started + LONG_MS : Infinity), reported: true };
  if (facts.content === 'none') return { until: loopEnd, reported: true };
  const from = facts.content === 'full' ? earlier(work.started, facts.parsedAt) : work.started;
  return {
    until: earlier(loopEnd, from + allowance(facts)),
    // What a page that has text fetches from other sites as it loads is for advertising and statistics.
    reported: facts.content === undefined || facts.sign !== 'none',
  };
}

function forMaybe({ started, round, chain }: Work, facts: Facts): Budget {
  const { sign, touched, answered, answeredAt, crowded, content } = facts;
  if (sign !== 'none' || !(touched || crowded)) return { until: started + LONG_MS, reported: true };
  // What the page wrote before the source spoke is not the source's answer, and its first word may only acknowledge.
  const isOwed = content === undefined && !crowded && answeredAt < chain.since && chain.last.tick < chain.since;
  if (!answered || isOwed)
    return { until: earlier(started + QUIET_MS, chain.since + allowance(facts)), reported: false };
  // A source that has said more than it was asked may be in the middle of a burst.
  if (round === 1) return IGNORED;
  const [gapEnd, loopEnd] = [started + BRIEF_MS / 4, chain.since + LONG_MS];
  return { until: earlier(gapEnd, loopEnd), reported: started > loopEnd };
}

export function budgetOf(work: Work, facts: Facts): Budget {
  const { started, delay, chain } = work;
  switch (work.kind) {
    case 'timer':
    case 'paint':
      return forTimer(work, facts);
    case 'motion':
      return { until: isLoop(work) ? chain.since + SECOND_MS : started + delay + SECOND_MS, reported: false };
    case 'request':
      return forRequest(work, facts);
    case 'reply': {
      // Such apps acknowledge messages, and answer several in one.
      if (tidiesUp(facts) && (work.overtaken || work.round > 1)) return { until: started + BRIEF_MS, reported: false };
      const loopEnd = isLoop(work) && facts.sign === 'none' ? chain.since + LONG_MS : Infinity;
      const from = facts.content === 'full' ? chain.since : started;
      return { until: earlier(loopEnd, from + allowance(facts)), reported: facts.content !== 'full' };
    }
    case 'maybe':
      return forMaybe(work, facts);
    case 'task':
      return { until: (isLoop(work) ? chain.since : started) + LONG_MS, reported: true };
    case 'load':
      return facts.content === 'none' ? TO_THE_CAP : { until: facts.parsedAt + allowance(facts), reported: false };
    case 'sign':
      if (facts.sign === 'running') return TO_THE_CAP;
      return facts.sign === 'worded' && facts.hasCarrier ? { until: started + LONG_MS, reported: false } : IGNORED;
  }
}
