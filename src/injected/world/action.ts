// One action as the isolated world sees it: begin, wait for the probe, report, end.

import { giveBackScrolling } from '../act/bring';
import { chosenInstead, endChoice } from '../act/choose';
import { commitFill, endFill, keptInstead, needsRetyping } from '../act/fill';
import { isPressAwaited, takeMiss } from '../act/landing';
import { endStepping, thumbStayed } from '../act/stepper';
import { Channel, type SettleReport } from '../channel';
import { noteCustomRole, noteMark } from '../dom/marks';
import { hasChangedSinceRefresh } from '../dom/memo';
import type { Question, Settled, ViewRequest } from '../generated/calls';
import { Mark } from '../mark';
import { awaitsSheet } from '../see/arriving';
import { startListening, stopListening } from '../see/news';
import { view } from '../see/view';
import { answerProbe, watchAction } from './sight';
import { newMotion } from './sight/motion';

/** The parameter of the function that this bundle is the body of. */
declare const token: string;

const SMALLEST_WATCHED_FRAME = 20;
const channel = new Channel(token);
let waiting: ((report: SettleReport | undefined) => void)[] = [];
let downloading = false;
let input = Promise.withResolvers<void>();
let defaults: Record<string, string | null> = {};

channel.on('defaults', (given: typeof defaults): void => {
  defaults = given;
});
channel.onNode('mark', (node: Node, mark: Mark): void =>
  mark === Mark.Defaults ? noteCustomRole(node as Element, defaults) : noteMark(node, mark),
);
answerProbe(channel);
channel.on('settled', (report: SettleReport): void => answer(report));
// The browser announces a download link's click only once the server has answered.
(window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event: Event): void => {
  downloading ||= (event as { downloadRequest?: string | null }).downloadRequest !== null;
});

/** Hears the last event of a click or a keystroke, after the click guard and before the page. */
export function listenForInput(): void {
  for (const type of ['pointerup', 'keyup']) {
    addEventListener(
      type,
      ({ isTrusted }: Event): void => {
        if (isTrusted && !isPressAwaited()) void scheduler.postTask(input.resolve, { priority: 'user-blocking' });
      },
      true,
    );
  }
}

/** The browser's word that the input has been handled, for when no event of it was heard here. */
export function inputDelivered(): void {
  input.resolve();
}

function answer(report: SettleReport | undefined): void {
  for (const done of waiting) done(report);
  waiting = [];
}

export function refreshMarks(): void {
  channel.send('marks');
}

/** Whether the page is as it was last read, and nothing that it has begun could change that. */
export const isAtRest = (justSettled: boolean): boolean =>
  !hasChangedSinceRefresh() &&
  document.readyState === 'complete' &&
  !channel.send('stirring', { connectionsCount: !justSettled }) &&
  newMotion().length === 0;

export function begin(): void {
  downloading = false;
  input = Promise.withResolvers();
  if (channel.send('arm')) watchAction(channel);
  answer(undefined);
  startListening();
}

export function end(): void {
  takeMiss();
  endFill();
  endChoice();
  endStepping();
  giveBackScrolling();
  stopListening();
  channel.send('release');
  input.resolve();
  answer(undefined);
}

function askProbe(request: Question): Promise<SettleReport | undefined> {
  return new Promise((done: (report: SettleReport | undefined) => void): void => {
    waiting.push(done);
    // Where scripts are forbidden there is no probe, and nothing to wait for.
    if (!channel.send('settle', request)) answer(undefined);
  });
}

export async function settle(request: Question, look: ViewRequest | null): Promise<Settled> {
  if (request.afterInput) await input.promise;
  if (takeMiss() || (request.mayRetype && needsRetyping())) return 'missed';
  commitFill();
  giveBackScrolling();
  const unseen = window !== top && request.navigates && Math.min(innerWidth, innerHeight) < SMALLEST_WATCHED_FRAME;
  const report = unseen ? undefined : await askProbe(request);
  if (look && request.navigates && awaitsSheet()) look = null;
  if (look) refreshMarks();
  const silence: SettleReport = {
    pending: [],
    worked: false,
    hasContent: false,
    printed: false,
    mishaps: [],
    timeline: [],
  };
  return {
    done: {
      ...(report ?? silence),
      parsing: !report && document.readyState === 'loading',
      downloading,
      kept: keptInstead(request.max) ?? chosenInstead(request.max),
      thumbStayed: thumbStayed(),
      view: look ? view(look) : undefined,
    },
  };
}
