// Follows timers, animation frames and idle callbacks.

import { BRIEF_MS } from '../generated/spans';
import { HORIZON_MS, isPause } from './budget';
import { noteBackgroundTimer, noteTimerStarted } from './facts';
import { begin, cancel, enter, finish, isCaused, ledger, unfinished } from './ledger';
import { apply, beforePaint, Map, max, prototypeOf, startTimer, stopTimer, type Passed } from './natives';
import { afterCall, wrap } from './stand-ins';
import type { Work } from './work';

/** The work of each callback that the page can still cancel, by its id. */
type Open = globalThis.Map<unknown, Work>;

const delayOf = (value: unknown): number =>
  typeof value === 'number' || typeof value === 'string' ? max(0, +value | 0) : 0;

function beginTimer(delay: number, label: string = 'a timer'): Work | undefined {
  if (delay > HORIZON_MS) return undefined;
  // A debounce that yields its turn once more has not begun to repeat.
  const work = begin('timer', label, isPause(delay) ? 'pause' : 'yield', delay);
  if (work) noteTimerStarted(delay);
  return work;
}

/** `callback`, as a part of the work that `take` gives when it is called. */
export function entering(callback: Passed, take: () => Work | undefined): () => unknown {
  return function (this: unknown): unknown {
    enter(take());
    return apply(callback, this, arguments);
  };
}

/** Chromium now and then begins no idle period until it has painted again. */
function askForIdleTime(work: Work): void {
  startTimer((): void => {
    if (unfinished.has(work)) beforePaint((): void => askForIdleTime(work));
  }, BRIEF_MS / 4);
}

function beginIdle(): Work | undefined {
  const work = begin('paint', 'an idle callback');
  if (work) askForIdleTime(work);
  return work;
}

function followOnce(name: string, open: Open, start: (delay: number) => Work | undefined): void {
  wrap(window, name, (native: Passed, self: unknown, args: Passed[]): unknown => {
    const isSource = typeof args[0] !== 'function';
    const take = (): Work | undefined => {
      if (work) open.delete(id);
      return work;
    };
    if (!isSource) args[0] = entering(args[0], take);
    const id: unknown = apply(native, self, args);
    const delay = delayOf(args[1]);
    const work: Work | undefined = ledger.armed ? start(delay) : undefined;
    if (work) open.set(id, work);
    else noteBackgroundTimer(delay);
    // Source text is left for the browser to judge under the page's content policy.
    if (work && isSource) startTimer((): void => void finish(take()), delay + 1);
    return id;
  });
}

function followIntervals(open: Open): void {
  wrap(window, 'setInterval', (native: Passed, self: unknown, args: Passed[]): unknown => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delay = delayOf(args[1]);
    const beginTurn = (): void => {
      const work = beginTimer(delay, 'a repeating timer');
      if (work) open.set(id, work).get(id)!.repeats = true;
      else noteBackgroundTimer(delay);
    };
    args[0] = function (this: unknown): unknown {
      enter(open.get(id));
      open.delete(id);
      beginTurn();
      return apply(callback, this, arguments);
    };
    const id: unknown = apply(native, self, args);
    beginTurn();
    return id;
  });
}

function followCancelling(name: string, open: Open): void {
  afterCall(window, name, (_: unknown, args: Passed[]): void => {
    const id: unknown = typeof args[0] === 'string' ? +args[0] : args[0];
    cancel(open.get(id));
    open.delete(id);
  });
}

/** The paint that is being waited for, until it begins. */
let nextPaint: Work | undefined;

/** Waits for the next paint, in which scroll listeners and observers run. */
export function expectPaint(likeness?: null): void {
  if (nextPaint && unfinished.has(nextPaint)) return;
  const work = (nextPaint = begin('paint', 'rendering', likeness));
  if (!work) return;
  // Hidden documents are not painted.
  const fallback = startTimer((): void => void finish(work), BRIEF_MS);
  beforePaint((): void => {
    if (nextPaint === work) nextPaint = undefined;
    // Intersections are reported in a task queued after the paint's callbacks, hence a further timer.
    startTimer((): void => {
      stopTimer(fallback);
      startTimer((): void => void finish(work), 0);
    }, 0);
  });
}

let observesLayout = false;

/** A page that watches sizes, or what comes into view, hears of a change only when that is painted. */
export function expectObservers(): void {
  if (observesLayout) expectPaint();
}

export function followTimers(): void {
  const [timers, paints, idle]: Open[] = [new Map(), new Map(), new Map()];
  followOnce('setTimeout', timers, beginTimer);
  followIntervals(timers);
  followCancelling('clearTimeout', timers);
  followCancelling('clearInterval', timers);
  followOnce('requestAnimationFrame', paints, (): Work | undefined => begin('paint', 'an animation'));
  followCancelling('cancelAnimationFrame', paints);
  followOnce('requestIdleCallback', idle, beginIdle);
  followCancelling('cancelIdleCallback', idle);
  for (const name of ['IntersectionObserver', 'ResizeObserver'])
    afterCall(prototypeOf(name), 'observe', (): void => {
      observesLayout = true;
      if (isCaused()) expectPaint();
    });
}
