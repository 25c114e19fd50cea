// The facts that budgets depend on, as they are now.

import type { Change } from '../channel';
import { QUIET_MS, SECOND_MS } from '../generated/spans';
import { HORIZON_MS, isPause, MANY_DELAYS, type Facts } from './budget';
import { ceil, endsWith, List, Map, now, Set } from './natives';
import type { Fruit, Work } from './work';

let sites: string[] = [];
let connected = false;
let loopedAt = -Infinity;
/** When the background's longer timers are due, rounded up. */
const dues = new Set<number>();
/** For each length of timer that has run for an action, the most that came of one. */
const fruits = new Map<number, Fruit>();
const delaysStarted = new Set<number>();
const pauses = new List<Work>();

const isLooping = (): boolean => now() - loopedAt <= SECOND_MS;

export const facts: Facts = {
  content: undefined,
  parsedAt: Infinity,
  touched: false,
  answered: false,
  typed: false,
  answeredAt: -Infinity,
  sign: 'none',
  get crowded(): boolean {
    return delaysStarted.size >= MANY_DELAYS;
  },
  get hasCarrier(): boolean {
    return connected || isLooping();
  },
  isOwnSite(host: string): boolean {
    let isOwn = host === '';
    for (let at = 0; at < sites.length; at++) isOwn ||= endsWith(`.${host}`, `.${sites[at]}`);
    return isOwn;
  },
  fruitOf: (delay: number): Fruit | undefined => fruits.get(delay),
};

export const isLoading = (): boolean => facts.content !== undefined;

export function forgetAction(): void {
  facts.content = undefined;
  facts.touched = facts.answered = facts.typed = false;
  facts.sign = 'none';
  pauses.length = 0;
  delaysStarted.clear();
}

export function noteSites(own: string[]): void {
  sites = own;
}

/** A server or a worker can now tell this page something unasked. */
export function noteConnection(): void {
  connected = true;
}

export function noteBackgroundTimer(delay: number, started: number = now()): void {
  if (delay <= SECOND_MS) loopedAt = now();
  else if (delay <= HORIZON_MS) {
    dues.forEach((due: number): void => void (due < started && dues.delete(due)));
    dues.add(ceil((started + delay) / QUIET_MS) * QUIET_MS);
  }
}

/** Whether anything in the background could change the page within a second. */
export function isStirring(connectionsCount: boolean): boolean {
  let isDue = false;
  dues.forEach((due: number): void => void (isDue ||= due >= now() && due <= now() + SECOND_MS + QUIET_MS));
  return isDue || isLooping() || (connectionsCount && connected);
}

export function noteChange(change: Change): void {
  facts.touched ||= change !== 'ornament';
  if (change === 'text' || (change === 'tick' && !facts.answered)) {
    facts.answered = true;
    facts.answeredAt = now();
  }
}

export function noteTimerStarted(delay: number): void {
  if (isPause(delay)) delaysStarted.add(delay);
}

export function notePause(work: Work): void {
  if (work.kind === 'timer' && !work.repeats && isPause(work.delay) && !isLoading()) pauses.push(work);
}

/** To be called once what the timers started has ended. */
export function learnFromPauses(): void {
  pauses.forEach(({ delay, fruit }: Work): void => {
    if (fruit === 'text' || (fruits.get(delay) ?? 'none') === 'none') fruits.set(delay, fruit);
  });
}
