// When there is only time to kill, transitions are moved on to their end. To the page that is a frame that came late.

import type { Channel } from '../channel';
import { LONG_MS } from '../generated/spans';
import { isPause, MOST_STEPS } from './budget';
import { ledger, unfinished } from './ledger';
import { beforePaint, min, now } from './natives';
import type { Work } from './work';

let action = 0;
let skips = 0;
/** The page hears of an end when it is next painted. */
let isUnheard = false;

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

export function skipMotion(channel: Channel, isWaitedFor: (work: Work) => boolean, heard: () => void): void {
  if (action !== ledger.action) skips = 0;
  action = ledger.action;
  if (isUnheard || skips >= MOST_STEPS) return;
  const idleMs = timeToKill(isWaitedFor);
  if (!isPause(idleMs) || !channel.send('skipMotion', idleMs)) return;
  skips++;
  isUnheard = true;
  beforePaint((): void => {
    isUnheard = false;
    heard();
  });
}
