// Follows timers, animation frames and idle callbacks.

import { begin, cancel, currentCause, enter, finish, ledger, unfinished, type Work } from './ledger';
import {
  apply,
  now,
  orElse,
  prototypeOf,
  requestFrame,
  sourceOf,
  startTimer,
  stopTimer,
  wrap,
  type Passed,
} from './natives';

const LONGEST_FOLLOWED_MS = 1000;
const FRAME_MS = 16;
/** Hidden documents render no frames. */
const FRAME_FALLBACK_MS = 100;
const SHORTEST_DELAY_MS = 7;
const SHORTEST_PAUSE_MS = 100;
/** No longer than this, a callback only resolves a promise. */
const LONGEST_RESOLVER = 40;
const NativeError = Error;

type Open = Map<unknown, Work>;

/** Every `await sleep(…)` has the same callback. Where it is written tells steps in a row from a loop. */
const placeOfPause = (): string => /new Promise.*(\n.*\n?.*)/.exec(new NativeError().stack!)?.[1] ?? '';

/** A debounce that re-arms for the few milliseconds it has left is not a repeat, so the rough size of the delay counts. */
function signatureOf(callback: unknown, delayMs: number): string {
  const source = typeof callback === 'function' ? sourceOf(callback) : '';
  // Joining strings makes the lookup hash them anew, which the commonest timers are spared.
  if (delayMs < SHORTEST_DELAY_MS) return source;
  // A whole second is a clock's.
  const isPause = delayMs >= SHORTEST_PAUSE_MS && delayMs < LONGEST_FOLLOWED_MS && source.length <= LONGEST_RESOLVER;
  return `${Math.round(Math.log(delayMs + 16) / Math.log(8))} ${source}${isPause ? orElse(placeOfPause, '') : ''}`;
}

function beginTimer(label: string, callback: unknown, delayMs: number): Work | undefined {
  const cause = delayMs > LONGEST_FOLLOWED_MS ? null : currentCause();
  return cause ? begin('timer', label, signatureOf(callback, delayMs), delayMs, cause) : undefined;
}

const delayOf = (value: unknown): number =>
  typeof value === 'number' || typeof value === 'string' ? Math.max(0, Number(value) | 0) : 0;

/** Chromium now and then begins no idle period until it has drawn another frame. */
function askForIdleTime(work: Work): void {
  startTimer((): void => {
    if (unfinished.has(work)) requestFrame((): void => askForIdleTime(work));
  }, 2 * FRAME_MS);
}

function followOnce(start: string, open: Open, label: string, fixedDelayMs?: number): void {
  wrap(window, start, (native: Passed, self: unknown, args: Passed[]): unknown => {
    const callback = args[0];
    const delayMs = ledger.armed ? (fixedDelayMs ?? delayOf(args[1])) : 0;
    const work = ledger.armed ? beginTimer(label, callback, delayMs) : undefined;
    if (typeof callback === 'function') {
      args[0] = function (this: unknown): unknown {
        if (work) open.delete(id);
        enter(work);
        return apply(callback, this, arguments);
      };
    } else if (work) {
      // Source text is left for the browser to judge under the page's content policy.
      startTimer((): void => {
        open.delete(id);
        finish(work);
      }, delayMs + 1);
    }
    const id: unknown = apply(native, self, args);
    if (work) open.set(id, work);
    if (work && start === 'requestIdleCallback') askForIdleTime(work);
    return id;
  });
}

function followIntervals(open: Open): void {
  wrap(window, 'setInterval', (native: Passed, self: unknown, args: Passed[]): unknown => {
    const callback = args[0];
    if (typeof callback !== 'function') return apply(native, self, args);
    const delayMs = delayOf(args[1]);
    const work = beginTimer('a repeating timer', callback, delayMs);
    args[0] = function (this: unknown): unknown {
      enter(work);
      if (work?.action === ledger.action) {
        work.generation++;
        work.due = now() + delayMs;
        unfinished.add(work);
      }
      return apply(callback, this, arguments);
    };
    const id: unknown = apply(native, self, args);
    if (work) {
      work.generation++;
      open.set(id, work);
    }
    return id;
  });
}

function followCancelling(name: string, open: Open): void {
  wrap(window, name, (native: Passed, self: unknown, args: Passed[]): unknown => {
    cancel(open.get(args[0]));
    open.delete(args[0]);
    return apply(native, self, args);
  });
}

/** Waits for the next rendered frame, in which scroll listeners and observers run. */
export function expectPaint(signature: string = 'rendering'): void {
  const work = begin('timer', 'rendering', signature, FRAME_MS);
  if (!work) return;
  const fallback = startTimer((): void => finish(work), FRAME_FALLBACK_MS);
  // Intersections are reported in a task queued after the frame's callbacks, hence a further timer.
  requestFrame(
    (): void =>
      void startTimer((): void => {
        stopTimer(fallback);
        startTimer((): void => finish(work), 0);
      }, 0),
  );
}

export function followTimers(): void {
  const [timers, frames, idle]: Open[] = [new Map(), new Map(), new Map()];
  followOnce('setTimeout', timers, 'a timer');
  followIntervals(timers);
  followCancelling('clearTimeout', timers);
  followCancelling('clearInterval', timers);
  followOnce('requestAnimationFrame', frames, 'an animation', FRAME_MS);
  followCancelling('cancelAnimationFrame', frames);
  followOnce('requestIdleCallback', idle, 'an idle callback', FRAME_MS);
  followCancelling('cancelIdleCallback', idle);

  let observedAt = -Infinity;
  for (const name of ['IntersectionObserver', 'ResizeObserver']) {
    wrap(prototypeOf(name), 'observe', (native: Passed, self: unknown, args: Passed[]): unknown => {
      if (currentCause() && now() - observedAt > FRAME_MS) {
        observedAt = now();
        expectPaint();
      }
      return apply(native, self, args);
    });
  }
}
