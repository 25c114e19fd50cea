// Answers "is the page done?" at the moment that the last work worth waiting for ends.

import type { Change, Channel } from '../channel';
import type { Question } from '../generated/calls';
import { BRIEF_MS, LONG_MS } from '../generated/spans';
import { budgetOf, HORIZON_MS, isLoop } from './budget';
import {
  facts,
  forgetAction,
  isLoading,
  isStirring,
  learnFromPauses,
  noteBackgroundTimer,
  noteChange,
  notePause,
  noteSites,
} from './facts';
import {
  begin,
  finish,
  isCaused,
  ledger,
  noteActivity,
  noteEffect,
  noteInput,
  reset,
  runningWork,
  unfinished,
} from './ledger';
import { followLoading, isParsing, isStatic } from './loading';
import { takeMishaps } from './mishaps';
import { apply, ceil, List, min, nextTask, now, readyState, Set, startTimer, stopTimer, type Passed } from './natives';
import { Neighbours } from './neighbours';
import { forgetSkips, skipMotion } from './skipping';
import { wrap } from './stand-ins';
import { lineFor, noteEnd, startTimeline, takeTimeline } from './timeline';
import { expectObservers, expectPaint } from './timers';
import type { Work } from './work';

const MOST_PENDING = 5;

interface Asked {
  question: Question;
  capAt: number;
  lingerUntil: number;
  atActivity: number;
  checkedAtActivity: number;
  flush: 'owed' | 'under way' | 'done';
}

/** The time until which `work` is waited for, if that is still to come. Nothing is waited for that is due later. */
function limitOf(work: Work, time: number, capAt: number): number | undefined {
  const { until } = budgetOf(work, facts);
  return until > time && work.started + work.delay <= min(until, capAt) ? until : undefined;
}

export function answerSettling(channel: Channel, marker: string): void {
  let asked: Asked | undefined;
  let checkQueued = false;
  let wakeTimer = 0;
  let expiryTimer = 0;
  let reportedActivity = 0;
  let printed = false;
  let sign: Work | undefined;
  /** Both worlds number them alike. */
  const motions = new List<Work | undefined>();
  /** Loops that ran past their budget, and are background from then on. */
  const outrun = new List<Work>();
  const neighbours = new Neighbours(marker, (): boolean => reportedActivity !== ledger.activity, noteActivity);

  function release(): void {
    if (ledger.armed) channel.send('released');
    unfinished.forEach(
      ({ kind, delay, started }: Work): void => void (kind === 'timer' && noteBackgroundTimer(delay, started)),
    );
    reset(false);
    forgetAction();
    forgetSkips();
    stopTimer(expiryTimer);
    stopTimer(wakeTimer);
    asked = sign = undefined;
    motions.length = outrun.length = 0;
  }

  function arm(): void {
    release();
    reset(true);
    startTimeline();
    printed = false;
    reportedActivity = ledger.activity;
    // A document that nobody asks about stops keeping books: in two steps, as an open dialog makes the first overdue.
    expiryTimer = startTimer((): void => {
      expiryTimer = startTimer((): void => void (asked || release()), LONG_MS);
    }, 2 * HORIZON_MS);
  }

  function queueCheck(): void {
    // Waiting for a later task would let the browser paint first, which takes as long as the listing.
    if (asked && isStatic()) return check(asked);
    if (!asked || checkQueued) return;
    checkQueued = true;
    nextTask((): void => {
      checkQueued = false;
      if (!asked) return;
      // What has just run may have queued tasks that we cannot see, as a rejection does. They get their turn first.
      const quiet = asked.checkedAtActivity === ledger.activity;
      asked.checkedAtActivity = ledger.activity;
      if (quiet || now() >= asked.capAt) check(asked);
      else queueCheck();
    });
  }

  function readContent(): void {
    if (!isLoading() || isParsing()) return;
    facts.content = channel.ask('content') ?? 'some';
    facts.touched = facts.answered = facts.content !== 'none';
  }

  /** Looking costs a layout, and can only lengthen the wait. */
  function look(): void {
    const sight = channel.ask('sight', { loading: isLoading() });
    if (!sight) return;
    facts.sign = sight.sign;
    if (sight.sign !== 'none') sign ??= begin('sign', 'the page, which shows that it is working', null);
    if (sight.motionMs > 0) motions.push(begin('motion', 'a transition', undefined, sight.motionMs));
    if (sight.entering) expectPaint(null);
  }

  /** A time before which waiting cannot end by itself, or undefined if nothing is worth waiting for. */
  function nextLimit(time: number, capAt: number): number | undefined {
    if (isParsing()) return Infinity;
    let limit: number | undefined;
    unfinished.forEach((work: Work): void => void (limit ??= limitOf(work, time, capAt)));
    return limit;
  }

  function check(current: Asked): void {
    const { capAt, lingerUntil, atActivity } = current;
    const time = now();
    readContent();
    let limit = facts.sign === 'none' ? nextLimit(time, capAt) : undefined;
    if (limit === undefined && ledger.armed && !isStatic()) {
      look();
      limit = nextLimit(time, capAt);
    }
    const isWaitedFor = (work: Work): boolean => limitOf(work, time, capAt) !== undefined;
    if (!isParsing()) limit = skipMotion(channel, isWaitedFor, queueCheck) ?? limit;
    // A sign can come down in ways that nothing tells us of.
    if (limit !== undefined && facts.sign !== 'none') limit = min(limit, time + BRIEF_MS);
    if (limit === undefined && time < lingerUntil && atActivity === ledger.activity) limit = lingerUntil;
    stopTimer(wakeTimer);
    if (time < capAt && limit !== undefined) wakeTimer = startTimer(queueCheck, ceil(min(limit, capAt) - time));
    else if (time >= capAt || current.flush === 'done') answer(current, time);
    else if (current.flush === 'owed') flush(current);
  }

  function flush(current: Asked): void {
    current.flush = 'under way';
    neighbours.flush((news: boolean): void => {
      current.flush = 'done';
      if (news) ledger.activity++;
      queueCheck();
    });
  }

  function answer({ question, capAt }: Asked, time: number): void {
    const labels = new Set<string>();
    const timeline = question.traced ? takeTimeline() : new List<string>();
    if (readyState(document) === 'loading') labels.add('the rest of the document');
    const giveUp = (work: Work): void => {
      const { until, reported } = budgetOf(work, facts);
      const isCut = time >= capAt && until > time && work.kind !== 'sign';
      if ((reported || isCut) && labels.size < MOST_PENDING) labels.add(work.label);
      if (question.traced)
        timeline.push(lineFor(work, isCut ? 'cut short by the cap' : reported ? 'given up' : 'not worth waiting for'));
    };
    unfinished.forEach(giveUp);
    outrun.forEach(giveUp);
    const pending = new List<string>();
    labels.forEach((label: string): void => void pending.push(label));
    if (time < capAt) learnFromPauses();
    const worked = reportedActivity !== ledger.activity;
    reportedActivity = ledger.activity;
    asked = undefined;
    const mishaps = takeMishaps(3 * question.max);
    channel.send('settled', { pending, worked, printed, mishaps, timeline, hasContent: facts.content !== 'none' });
  }

  ledger.onActivity = queueCheck;
  ledger.onFinished = (work: Work): boolean => {
    noteEnd(work);
    notePause(work);
    // Its offshoots would otherwise keep the wait going. Until we are asked, the facts are not all in.
    if (!asked || !isLoop(work) || work.kind !== 'timer' || budgetOf(work, facts).until > now()) return true;
    outrun.push(work);
    return false;
  };
  // The browser's print dialog would block the page, and nothing in the protocol can answer it.
  wrap(window, 'print', (native: Passed, self: unknown, args: unknown[]): void => {
    if (isCaused()) printed = true;
    else apply(native, self, args);
  });
  channel.on('arm', arm);
  channel.on('release', release);
  channel.on('stirring', ({ connectionsCount }): boolean => unfinished.size > 0 || isStirring(connectionsCount));
  channel.on('input', ({ typed }): void => {
    noteInput();
    facts.typed = typed;
  });
  channel.on('changed', (change: Change): boolean => {
    const work = runningWork();
    const { touched, answered } = facts;
    if (work !== null) {
      noteEffect(work, change);
      noteChange(change);
      // A loop would keep the wait going with the paints of its rounds.
      if (change !== 'tick' && !isLoading() && !(work && isLoop(work))) expectObservers();
    }
    // Whatever takes a sign down ends the wait for it, and a loading page may have more to show.
    if (touched !== facts.touched || answered !== facts.answered) noteActivity();
    else if (facts.sign !== 'none' || isLoading() || change === 'tick') queueCheck();
    return work !== null;
  });
  channel.on('motionEnded', (index: number): void => void finish(motions[index]));
  channel.on('settle', (question: Question): void => {
    noteSites(question.sites);
    asked = {
      question,
      capAt: now() + question.capMs,
      lingerUntil: now() + question.lingerMs,
      atActivity: ledger.activity,
      checkedAtActivity: ledger.activity,
      flush: question.flush ? 'owed' : 'done',
    };
    if (question.paint) expectPaint(null);
    queueCheck();
  });
  channel.on('load', (): void => {
    if (readyState(document) !== 'loading') return;
    arm();
    followLoading();
  });
}
