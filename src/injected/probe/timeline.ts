// The story of one wait, for the log. It holds no text of the page's and no address, since a secret may be in them.

import { List, now, round } from './natives';
import type { Work } from './work';

const MOST_LINES = 200;
const ended = new List<{ work: Work; at: number }>();
let origin = 0;

export function startTimeline(): void {
  ended.length = 0;
  origin = now();
}

export function noteEnd(work: Work): void {
  if (ended.push({ work, at: now() }) > MOST_LINES) ended.shift();
}

export function lineFor(work: Work, outcome: string): string {
  const name = work.kind === 'request' ? 'a request' : work.label;
  const length = work.delay > 0 ? ` of ${round(work.delay)} ms` : '';
  return `at ${round(work.started - origin)} ms, ${name}${length}, round ${work.round}: ${outcome}`;
}

export function takeTimeline(): string[] {
  const lines = ended.map(({ work, at }): string => lineFor(work, `ended at ${round(at - origin)} ms`));
  ended.length = 0;
  return lines;
}
