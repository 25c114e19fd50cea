// When there is only time to kill, transitions are moved on to their end. To the page that is a frame that came late.

import type { Channel } from '../channel';
import { BRIEF_MS, LONG_MS } from '../generated/spans';
import { isPause, MOST_STEPS } from './budget';
import { ledger, unfinished } from './ledger';
import { beforePaint, min, now } from './natives';
import type { Work } from './work';

let action = 0;
let skips = 0;
/** The page hears of an end when it is next painted. A hidden one never is. */
let unheardUntil = 0;

/** How far motion may go without overtaking a timer, which may count on coming first. */
function timeToKill(isWaitedFor: (work: Work) => boolean): number {
  const time = now();
  let idleMs = LONG_MS;
  unfinished.forEach((work: Work): void => {
    if (!isPause(idleMs) || work.kind === 'motion' || work.kind === 'sign') return;
    if (work.kind === 'timer') idleMs = min(idleMs, work.started + work.delay - time);
    else if (isWaitedFor(work)) idleMs = 0;
  });
  return idleMs;
}

/** Gives the time until which to wait for `heard`, if the page has yet to hear of a skip. */
export function skipMotion(
  channel: Channel,
  isWaitedFor: (work: Work) => boolean,
  heard: () => void,
): number | undefined {
  if (action !== ledger.action) skips = 0;
  action = ledger.action;
  if (unheardUntil > now()) return unheardUntil;
  const idleMs = skips < MOST_STEPS ? timeToKill(isWaitedFor) : 0;
  if (!isPause(idleMs) || !channel.send('skipMotion', idleMs)) return undefined;
  skips++;
  beforePaint((): void => {
    unheardUntil = 0;
    heard();
  });
  return (unheardUntil = now() + BRIEF_MS);
}
