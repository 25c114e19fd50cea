// One walk, with what lies behind a modal taken out and what lies beyond its reach counted.

import { forgetNames } from '../aria/name';
import { refreshMemos } from '../dom/memo';
import { shadowRoots } from '../dom/roots';
import { matches } from '../dom/tree';
import { Census } from './census';
import { forgetReveals } from './hover';
import { HEADINGS, isRestyledInput } from './kinds';
import { openModal } from './modal';
import { Reason, type Block, type Candidate, type Run } from './outline';
import { Walk, type Reach } from './walk';

export interface Survey {
  root: Block;
  /** In document order, frames included. */
  candidates: Candidate[];
  runs: Run[];
  /** The open modal, and what could be used if it were closed. */
  modal?: { element: Element; behind: Candidate[] };
  /** Whether anything was too far away to be looked at. */
  partial: boolean;
  /** The controls among that. */
  beyond(): { above: number; below: number; headings: Element[] };
  hidden: Element[];
}

const EVERYTHING: Reach = { radius: Infinity, margin: 0 };

export function forgetCaches(): void {
  forgetNames();
  forgetReveals();
  refreshMemos(shadowRoots());
}

export const isListed = ({ reason }: Candidate): boolean => reason !== Reason.Frame;

function surveyOf({ root, candidates, runs, hidden }: Walk): Survey {
  return {
    root,
    candidates: candidates.all,
    runs: runs.all,
    partial: false,
    beyond: () => ({ above: 0, below: 0, headings: [] }),
    hidden,
  };
}

/** Everything under `root`, the root included, modal or not. */
export function surveyWithin(root: Element, margin: number = 0): Survey {
  const census = new Census(false);
  census.add(root);
  census.take(root);
  census.takeMarked();
  const survey = surveyOf(new Walk(census, { ...EVERYTHING, margin }, root));
  // A hidden input is found through its label.
  const label = survey.candidates.length === 0 && isRestyledInput(root) ? root.labels?.[0] : undefined;
  if (!label) return survey;
  const labelled = surveyWithin(label, margin);
  return { ...labelled, candidates: labelled.candidates.filter(({ element }: Candidate): boolean => element === root) };
}

/** The page as far as `radius` from the viewport, and again for as long as `further` asks for a larger one. */
export function surveyPage(reach: Partial<Reach> = {}, further?: (partial: Survey) => number | undefined): Survey {
  const census = new Census(reach.radius !== undefined);
  census.takeDocument();
  for (let radius = reach.radius ?? Infinity; ;) {
    const walk = new Walk(
      census,
      { ...EVERYTHING, ...reach, radius },
      document.documentElement ?? document.createElement('html'),
    );
    const survey = surveyOf(walk);
    const {
      candidates: { all: found, reached },
      runs,
    } = walk;
    const covers = document.fullscreenElement ? [...walk.covers, document.fullscreenElement] : walk.covers;
    const modal = covers.length > 0 ? openModal([...found, ...runs.all], found, covers) : undefined;
    if (modal) {
      for (const run of runs.all) if (modal.behind.has(run)) run.text = '';
      const { behind = [], front = [] } = Object.groupBy(found, (each: Candidate): string =>
        modal.behind.has(each) ? 'behind' : 'front',
      );
      survey.candidates = front;
      survey.modal = { element: modal.element, behind };
    }
    survey.partial = modal
      ? runs.skipped.some((each: Element): boolean => modal.element.contains(each))
      : runs.skipped.length > 0;
    survey.beyond = () => {
      const beyond = { above: 0, below: 0, headings: [] as Element[] };
      if (!survey.partial) return beyond;
      const within = new Set(reached);
      for (const { element, counts, above } of census.all) {
        if (!counts || within.has(element) || (modal && !modal.element.contains(element))) continue;
        beyond[above ? 'above' : 'below']++;
        if (!above && beyond.below < 500 && matches(element, HEADINGS)) beyond.headings.push(element);
      }
      return beyond;
    };
    const larger = survey.partial ? further?.(survey) : undefined;
    if (larger === undefined) return survey;
    radius = larger;
  }
}
