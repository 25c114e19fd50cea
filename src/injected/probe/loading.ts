// The work that a new document has before it, besides what its scripts start.

import { SECOND_MS } from '../generated/spans';
import { facts, isLoading } from './facts';
import { hearsLoad } from './handlers';
import { begin, noteActivity, unfinished } from './ledger';
import { execute, listen, nextTask, now, own, readyState, selectFirst } from './natives';
import { finishOn } from './tasks';
import { expectPaint } from './timers';

const REFRESH = 'meta[http-equiv=refresh i]';
const REDIRECTS_SOON = /^\s*1\s*[;,]\s*\S/;
const WORK_OF_ITS_OWN = `script,object,embed,iframe[loading=lazy],${REFRESH},[onload],[onerror]`;
const attributeOf = own<string | null>('Element', 'getAttribute');

export const isParsing = (): boolean => isLoading() && facts.parsedAt === Infinity;

/** Whether this is a parsed document that has nothing with which to go on by itself. */
export const isStatic = (): boolean =>
  isLoading() && !isParsing() && unfinished.size === 0 && !selectFirst(document, WORK_OF_ITS_OWN);

function followMarkup(): void {
  const refresh = selectFirst(document, REFRESH);
  if (refresh && execute(REDIRECTS_SOON, attributeOf(refresh, 'content') ?? ''))
    begin('motion', 'a redirect', null, SECOND_MS);
  // Objects and lazy frames only begin to load once they have been laid out.
  if (selectFirst(document, 'iframe[loading=lazy]')) expectPaint();
  if ((hearsLoad() || selectFirst(document, 'object[data],embed[src]')) && readyState(document) !== 'complete')
    finishOn(window, ['load'], begin('load', 'images and frames'));
}

export function followLoading(): void {
  facts.content = 'none';
  facts.parsedAt = Infinity;
  const parsed = (): void => {
    if (isParsing()) {
      facts.parsedAt = now();
      nextTask(followMarkup);
    }
    noteActivity();
  };
  listen(document, 'DOMContentLoaded', parsed, true);
  // A load that is stopped goes straight to "complete".
  listen(document, 'readystatechange', (): void => void (readyState(document) === 'complete' && parsed()));
}
