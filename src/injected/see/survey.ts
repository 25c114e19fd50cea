// Chooses the window of elements that a snapshot lists, and counts the rest.

import { forgetNames } from '../aria/name';
import { refreshMemos } from '../dom/memo';
import { shadowRoots } from '../dom/roots';
import { Reason, type Candidate } from './candidate';
import { Census } from './census';
import { forgetReveals } from './hover';
import { isRestyledInput } from './kinds';
import { inFrontOfModal } from './modal';
import { Walk } from './walk';

export interface Survey {
  /** In document order, frames included. */
  candidates: Candidate[];
  /** Counts of those too far away to have been looked at. */
  above: number;
  below: number;
  hidden: Element[];
}

/** So that a long list still leaves room for the page it belongs to. */
const MOST_PROMOTED_PER_POPUP = 100;

export function forgetCaches(): void {
  forgetNames();
  forgetReveals();
  refreshMemos(shadowRoots());
}

function promotePopups(candidates: Candidate[]): void {
  const inPopups = candidates.filter(({ scope }: Candidate): boolean => !!scope.popup);
  for (const members of Map.groupBy(inPopups, ({ scope }: Candidate): unknown => scope.popup).values()) {
    for (const member of members.sort(byRank).slice(0, MOST_PROMOTED_PER_POPUP)) member.rank = -1 / (1 + member.rank);
  }
}

export const byRank = (a: Candidate, b: Candidate): number => a.rank - b.rank;
export const isListed = ({ reason }: Candidate): boolean => reason !== Reason.Frame;

/** Everything under `root`, the root included, modal or not. */
export function surveyWithin(root: Element): Survey {
  const census = new Census(false);
  census.add(root);
  census.take(root);
  census.takeMarked();
  const { found, hidden } = new Walk(census, Infinity).from(root);
  // A hidden input is found through its label.
  const label = found.length === 0 && isRestyledInput(root) ? root.labels?.[0] : undefined;
  const candidates = label
    ? surveyWithin(label).candidates.filter(({ element }: Candidate): boolean => element === root)
    : found;
  return { candidates, above: 0, below: 0, hidden };
}

/** At least the `wanted` nearest candidates; all of them if that is Infinity. */
export function surveyPage(wanted: number): Survey {
  if (!document.documentElement) return { candidates: [], above: 0, below: 0, hidden: [] };
  const census = new Census(wanted !== Infinity);
  census.takeDocument();
  for (let reach = wanted; ; reach *= 3) {
    const radius = census.radiusFor(reach);
    const { found, covers, hidden, visited } = new Walk(census, radius).from(document.documentElement);
    const inFront = inFrontOfModal(found, covers);
    if (!inFront && radius !== Infinity && found.length < wanted) continue;
    const survey = { candidates: inFront ?? found, above: 0, below: 0, hidden };
    promotePopups(survey.candidates);
    if (inFront) return survey;
    for (const { element, counts, above } of radius === Infinity ? [] : census.all)
      if (counts && !visited.has(element)) survey[above ? 'above' : 'below']++;
    return survey;
  }
}
