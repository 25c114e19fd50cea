// A message to a frame in another process cannot be seen leaving. So before a frame says that it is
// done, it sends a marker down the same line and waits for the answer: whatever it posted earlier has
// arrived by then. The probes swallow the markers before any page hears them.

import { QUIET_MS } from '../generated/spans';
import {
  endsWith,
  getPrototypeOf,
  hasOwn,
  listen,
  ofWindow,
  orElse,
  own,
  Set,
  startsWith,
  startTimer,
  stopTimer,
  WeakSet,
} from './natives';

const MOST_NEIGHBOURS = 50;
const [dataOf, sourceOf] = [own('MessageEvent', 'data'), own<Window | null>('MessageEvent', 'source')];
const swallow = own('Event', 'stopImmediatePropagation');

/** Frames that are hung, or where scripts are forbidden. */
const silent = new WeakSet<Window>();
const parentWindow = ofWindow<Window>('parent')();
let awaited = new Set<Window>();
let onAnswer: (news: boolean) => void = (): void => {};

function isForeign(other: Window): boolean {
  // The prototype of another origin's window is hidden.
  return getPrototypeOf(other) === null;
}

export class Neighbours {
  constructor(
    private readonly marker: string,
    hasNews: () => boolean,
    onMessage: () => void,
  ) {
    listen(window, 'message', (event: Event): void => {
      const data: unknown = orElse((): unknown => dataOf(event), undefined);
      if (typeof data !== 'string' || !startsWith(data, marker)) return onMessage();
      swallow(event);
      const source = sourceOf(event);
      if (data === marker) return source?.postMessage(`${marker} ${hasNews()}`, '*');
      silent.delete(source as Window);
      if (awaited.delete(source as Window)) onAnswer(endsWith(data, 'true'));
    });
  }

  /** `done` learns whether any neighbour has done something that it has not yet reported. */
  flush(done: (news: boolean) => void): void {
    const asked = (awaited = new Set<Window>());
    const include = (other: Window): void => void (isForeign(other) && !silent.has(other) && asked.add(other));
    include(parentWindow);
    for (let index = 0; index < MOST_NEIGHBOURS && hasOwn(window, index); index++) include(window[index]);
    if (asked.size === 0) return done(false);
    let news = false;
    const timer = startTimer((): void => {
      asked.forEach((other: Window): void => void silent.add(other));
      asked.clear();
      done(news);
    }, QUIET_MS);
    onAnswer = (theirs: boolean): void => {
      news ||= theirs;
      if (asked.size > 0) return;
      stopTimer(timer);
      done(news);
    };
    asked.forEach((other: Window): void => other.postMessage(this.marker, '*'));
  }
}
