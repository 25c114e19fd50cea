// The story of one wait, for the log. It holds no text of the page's and no address, since a secret may be in them.

import { List, now, round } from './natives';
import type { Work } from './work';

const MOST_LINES = 200;
/** A ring, since `shift` is slow on a list that is no plain array. */
const ended = new List<{ work: Work; at: number }>();
let count = 0;
let origin = 0;

export function startTimeline(): void {
  ended.length = count = 0;
  origin = now();
}

export function noteEnd(work: Work): void {
  ended[count++ % MOST_LINES] = { work, at: now() };
}

export function lineFor(work: Work, outcome: string): string {
  const name = work.kind === 'request' ? 'a request' : work.label;
  const length = work.delay > 0 ? ` of ${round(work.delay)} ms` : '';
  return `at ${round(work.started - origin)} ms, ${name}${length}, round ${work.round}: ${outcome}`;
}

export function takeTimeline(): string[] {
  const lines = new List<string>();
  for (let index = count - ended.length; index < count; index++) {
    const { work, at } = ended[index % MOST_LINES];
    lines.push(lineFor(work, `ended at ${round(at - origin)} ms`));
  }
  ended.length = count = 0;
  return lines;
}
