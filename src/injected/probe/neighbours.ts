// A message to a frame in another process cannot be seen leaving. So before a frame says that it is
// done, it sends a marker down the same line and waits for the answer: whatever it posted earlier has
// arrived by then. The probes swallow the markers before any page hears them.

import { listen, startTimer, stopTimer } from './natives';

const ANSWER_WITHIN_MS = 250;
const MOST_NEIGHBOURS = 50;

/** Frames that are hung, or where scripts are forbidden. */
const silent = new WeakSet<Window>();
// A page can assign to `parent`.
const parentWindow = parent;
let awaited = new Set<Window>();
let onAnswer: (news: boolean) => void = (): void => {};

function isForeign(other: Window): boolean {
  // The prototype of another origin's window is hidden.
  return Object.getPrototypeOf(other) === null;
}

export class Neighbours {
  constructor(
    private readonly marker: string,
    hasNews: () => boolean,
    onMessage: () => void,
  ) {
    listen(window, 'message', (event: Event): void => {
      const { data, source } = event as MessageEvent;
      if (typeof data !== 'string' || !data.startsWith(marker)) return onMessage();
      event.stopImmediatePropagation();
      if (data === marker) return (source as Window | null)?.postMessage(`${marker} ${hasNews()}`, '*');
      silent.delete(source as Window);
      if (awaited.delete(source as Window)) onAnswer(data.endsWith('true'));
    });
  }

  /** `done` learns whether any neighbour has done something that it has not yet reported. */
  flush(done: (news: boolean) => void): void {
    const around: Window[] = [parentWindow];
    for (let index = 0; index < MOST_NEIGHBOURS && Object.hasOwn(window, index); index++) around.push(window[index]);
    const asked = (awaited = new Set(
      around.filter((other: Window): boolean => isForeign(other) && !silent.has(other)),
    ));
    if (asked.size === 0) return done(false);
    let news = false;
    const timer = startTimer((): void => {
      for (const other of asked) silent.add(other);
      asked.clear();
      done(news);
    }, ANSWER_WITHIN_MS);
    onAnswer = (theirs: boolean): void => {
      news ||= theirs;
      if (asked.size > 0) return;
      stopTimer(timer);
      done(news);
    };
    for (const other of asked) other.postMessage(this.marker, '*');
  }
}
