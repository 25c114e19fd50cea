// When there is only time to kill, transitions are moved on to their end.

import type { Channel, Lull } from '../channel';
import { BRIEF_MS, LONG_MS } from '../generated/spans';
import { budgetOf, isPause, MOST_STEPS } from './budget';
import { facts } from './facts';
import { unfinished } from './ledger';
import { beforePaint, min, now } from './natives';
import type { Work } from './work';

let skips = 0;
/** The page hears of an end when it is next painted. A hidden one never is. */
let unheardUntil = 0;

export function forgetSkips(): void {
  skips = unheardUntil = 0;
}

function lullNow(isWaitedFor: (work: Work) => boolean): Lull | undefined {
  const time = now();
  const lull: Lull = { ms: LONG_MS, lasts: false };
  let hasMotion = false;
  unfinished.forEach((work: Work): void => {
    if (!isPause(lull.ms) || work.kind === 'sign') return;
    if (work.kind === 'timer') {
      lull.ms = min(lull.ms, work.started + work.delay - time);
      // One that would be reported is often only the deadline of a transition, whose end cancels it.
      lull.lasts ||= isWaitedFor(work) || budgetOf(work, facts).reported;
    } else if (isWaitedFor(work)) {
      if (work.kind === 'motion') hasMotion = true;
      else lull.ms = 0;
    }
  });
  return isPause(lull.ms) && (lull.lasts || hasMotion) ? lull : undefined;
}

/** Gives the time until which to wait for `heard`, if the page has yet to hear of a skip. */
export function skipMotion(
  channel: Channel,
  isWaitedFor: (work: Work) => boolean,
  heard: () => void,
): number | undefined {
  if (unheardUntil > now()) return unheardUntil;
  const lull = skips < MOST_STEPS ? lullNow(isWaitedFor) : undefined;
  if (!lull || !channel.send('skipMotion', lull)) return undefined;
  skips++;
  beforePaint((): void => {
    unheardUntil = 0;
    heard();
  });
  return (unheardUntil = now() + BRIEF_MS);
}
