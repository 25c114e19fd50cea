// One action as the isolated world sees it: begin, wait for the probe, report, end.

import { commitFill, endFill, keptInstead } from './act/fill';
import { takeMiss } from './act/landing';
import { Channel, type SettleReport, type SettleRequest } from './channel';
import { noteMark } from './see/marks';
import { startListening, stopListening } from './see/messages';
import { view, type View, type ViewRequest } from './see/view';

export interface Settled extends Partial<SettleReport> {
  /** The click did not happen, and may be tried again. */
  missed?: boolean;
  /** There is no probe to wait for the parser. */
  parsing?: boolean;
  downloading?: boolean;
  kept?: { value?: string };
  view?: View;
}

/** The parameter of the function that this bundle is the body of. */
declare const token: string;

const SMALLEST_WATCHED_FRAME = 20;
const channel = new Channel(token);
let waiting: ((report: SettleReport | undefined) => void)[] = [];
let downloading = false;

channel.onMark(noteMark);
channel.on('settled', (report: SettleReport): void => answer(report));
// The browser announces a download link's click only once the server has answered.
(window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event: Event): void => {
  downloading ||= (event as { downloadRequest?: string | null }).downloadRequest !== null;
});

function answer(report: SettleReport | undefined): void {
  for (const done of waiting) done(report);
  waiting = [];
}

export function refreshMarks(): void {
  channel.send('marks');
}

export function begin(): void {
  downloading = false;
  refreshMarks();
  channel.send('arm');
  startListening((): boolean => channel.send('caused'));
}

export function end(): void {
  takeMiss();
  endFill();
  stopListening();
  channel.send('release');
  answer(undefined);
}

function askProbe(request: SettleRequest): Promise<SettleReport | undefined> {
  return new Promise((done: (report: SettleReport | undefined) => void): void => {
    waiting.push(done);
    // Where scripts are forbidden there is no probe, and nothing to wait for.
    if (!channel.send('settle', request)) answer(undefined);
  });
}

export async function settle(request: SettleRequest & { skipIfUnseen: boolean; max: number }, look: ViewRequest | null): Promise<Settled> {
  if (takeMiss()) return { missed: true };
  commitFill();
  const unseen = window !== top && request.skipIfUnseen && Math.min(innerWidth, innerHeight) < SMALLEST_WATCHED_FRAME;
  const report = unseen ? undefined : await askProbe(request);
  if (look) refreshMarks();
  return { ...report, parsing: !report && document.readyState === 'loading', downloading, kept: keptInstead(request.max), view: look ? view(look) : undefined };
}
