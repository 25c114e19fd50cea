// Answers "is the page done?" at the moment the last caused work ends.

import type { Channel, SettleRequest } from '../channel';
import { limitOf, worthReporting } from './budget';
import { Sign } from './busy';
import { hearsLoad } from './handlers';
import { begin, currentCause, finish, ledger, noteActivity, reset, unfinished, type Work } from './ledger';
import { causedMotion, ignoreCurrentMotion } from './motion';
import { apply, listen, nextTask, now, orElse, startTimer, stopTimer, wrap, type Passed } from './natives';
import { Neighbours } from './neighbours';
import { Content, contentShown, looksBusy, progress, stopWatchingProgress, watchProgress } from './progress';
import { mayBeTold } from './replies';
import { expectPaint } from './timers';

/** A document that nobody asks about stops keeping books. */
const EXPIRY_MS = 20_000;
const EXPIRY_GRACE_MS = 2000;

interface Question {
  capAt: number;
  lingerUntil: number;
  askedAtActivity: number;
  flush: 'owed' | 'under way' | 'done';
}

const REFRESH = 'meta[http-equiv=refresh i]';
const REDIRECTS_SOON = /^\s*1\s*[;,]\s*\S/;
const WORK_OF_ITS_OWN = `script,object,embed,iframe[loading=lazy],${REFRESH},[onload],[onerror]`;

/** Whether this is a parsed document that has nothing with which to go on by itself. */
function isStatic(): boolean {
  if (!progress.loading || progress.parsedAt === Infinity || unfinished.size > 0) return false;
  return !document.querySelector(WORK_OF_ITS_OWN);
}

export function answerSettling(channel: Channel, marker: string): void {
  let question: Question | undefined;
  let checkQueued = false;
  let wakeTimer = 0;
  let expiryTimer = 0;
  let reportedActivity = 0;
  let printed = false;
  let awaitsNews = false;
  const neighbours = new Neighbours(marker, (): boolean => reportedActivity !== ledger.activity, noteActivity);
  const followedMotion = new WeakSet<Animation>();

  function release(): void {
    reset(false);
    progress.loading = false;
    stopWatchingProgress();
    stopTimer(expiryTimer);
    stopTimer(wakeTimer);
    question = undefined;
  }

  function arm(): void {
    release();
    reset(true);
    printed = awaitsNews = false;
    reportedActivity = ledger.activity;
    // In two steps, because an open dialog makes the first one overdue.
    expiryTimer = startTimer((): void => {
      expiryTimer = startTimer((): void => {
        if (!question) release();
      }, EXPIRY_GRACE_MS);
    }, EXPIRY_MS);
  }

  function queueCheck(): void {
    // Waiting for a later task would let the browser paint first, which takes as long as the listing.
    if (question && orElse(isStatic, false)) return check(question, true);
    if (!question || checkQueued) return;
    checkQueued = true;
    const activity = ledger.activity;
    nextTask((): void => {
      checkQueued = false;
      // What has just run may have queued tasks that we cannot see; they get their turn first.
      if (question) check(question, activity === ledger.activity);
    });
  }

  function followMotion(): void {
    for (const animation of causedMotion(progress.loading && contentShown() === Content.Full)) {
      if (followedMotion.has(animation)) continue;
      followedMotion.add(animation);
      const left = Number(animation.effect!.getComputedTiming().endTime) - Number(animation.currentTime);
      const work = begin(
        'timer',
        'an animation',
        `motion ${(animation as CSSAnimation).animationName ?? (animation as CSSTransition).transitionProperty}`,
        left,
      );
      for (const type of ['finish', 'cancel']) listen(animation, type, (): void => finish(work), true);
    }
  }

  /** The result of a job may be pushed to a page that says that it is waiting. */
  function followNews(): void {
    if (!awaitsNews && !progress.loading && mayBeTold() && looksBusy(Sign.Wait))
      awaitsNews = !!begin('maybe', 'a message that the page is waiting for');
  }

  /** The earliest time at which waiting could end by itself, or undefined if nothing is worth waiting for. */
  function nextLimit(time: number): number | undefined {
    if (progress.loading && progress.parsedAt === Infinity) return Infinity;
    for (const work of unfinished) {
      const limit = limitOf(work);
      if (limit > time && limit >= work.due) return limit;
    }
    return undefined;
  }

  function check(asked: Question, quiet: boolean): void {
    const { capAt, lingerUntil, askedAtActivity } = asked;
    const time = now();
    let limit = nextLimit(time);
    if (limit === undefined && ledger.armed) {
      followMotion();
      followNews();
      limit = nextLimit(time);
    }
    if (limit === undefined && time < lingerUntil && askedAtActivity === ledger.activity) limit = lingerUntil;
    stopTimer(wakeTimer);
    if (time < capAt && limit !== undefined)
      wakeTimer = startTimer(queueCheck, Math.ceil(Math.min(limit, capAt) - time));
    else if (time < capAt && !quiet) queueCheck();
    else if (time >= capAt || asked.flush === 'done') answer(time);
    else if (asked.flush === 'owed') flush(asked);
  }

  function flush(asked: Question): void {
    asked.flush = 'under way';
    neighbours.flush((news: boolean): void => {
      asked.flush = 'done';
      if (news) ledger.activity++;
      queueCheck();
    });
  }

  function answer(time: number): void {
    const left = [...unfinished].filter(
      (work: Work): boolean => limitOf(work) > Math.max(time, work.due) || worthReporting(work),
    );
    const pending = [...new Set(left.map((work: Work): string => work.label))].slice(0, 5);
    if (document.readyState === 'loading') pending.unshift('the rest of the document');
    const worked = reportedActivity !== ledger.activity;
    reportedActivity = ledger.activity;
    question = undefined;
    channel.send('settled', {
      pending,
      worked,
      printed,
      hasContent: !progress.loading || contentShown() !== Content.None,
    });
  }

  // The browser's print dialog would block the page, and nothing in the protocol can answer it.
  wrap(window, 'print', (native: Passed, self: unknown, args: unknown[]): void => {
    if (currentCause()) printed = true;
    else apply(native, self, args);
  });
  ledger.onActivity = queueCheck;
  channel.on('release', release);
  channel.on('caused', (): boolean => currentCause() !== null);
  channel.on('arm', (): void => {
    arm();
    ignoreCurrentMotion();
    watchProgress();
  });
  channel.on('settle', ({ capMs, lingerMs, paint, flush: owed }: SettleRequest): void => {
    question = {
      capAt: now() + capMs,
      lingerUntil: now() + lingerMs,
      askedAtActivity: ledger.activity,
      flush: owed ? 'owed' : 'done',
    };
    if (paint) expectPaint();
    queueCheck();
  });

  function parsed(): void {
    if (progress.loading && progress.parsedAt === Infinity) {
      progress.parsedAt = now();
      // Watching the parser itself would slow large pages down.
      watchProgress();
      nextTask((): void => {
        if (REDIRECTS_SOON.test(document.querySelector<HTMLMetaElement>(REFRESH)?.content ?? ''))
          begin('timer', 'a redirect', 'a redirect', 1000);
        // Objects and lazy frames only begin to load once they have been laid out.
        if (document.querySelector('iframe[loading=lazy]')) expectPaint();
        const work =
          (hearsLoad() || document.querySelector('object[data],embed[src]')) && document.readyState !== 'complete'
            ? begin('load event', 'images and frames')
            : undefined;
        listen(window, 'load', (): void => finish(work), true);
      });
    }
    noteActivity();
  }

  channel.on('load', (): void => {
    if (document.readyState !== 'loading') return;
    arm();
    progress.loading = true;
    progress.parsedAt = Infinity;
    listen(document, 'DOMContentLoaded', parsed, true);
    // A load that is stopped goes straight to "complete".
    listen(document, 'readystatechange', (): void => {
      if (document.readyState === 'complete') parsed();
    });
  });
}
