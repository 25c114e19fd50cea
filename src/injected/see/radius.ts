// How far from the screen a look has to go. Each try is a walk, so the distance is estimated, and then remembered.

import { gapBetween, viewport } from '../dom/geometry';
import type { Candidate, Run } from './outline';
import { surveyPage, type Survey } from './survey';
import type { Reach } from './walk';

/** What a run or a control counts for towards what is wanted. */
export type Weigh = (sighting: Run | Candidate) => number;

/** A little too much is cheaper than another walk. */
const SPARE = 1.4;
const TOO_MUCH = 2.5;
/** An empty page may fill up, and a walk from afar would then read all of it. */
const MOST_SCREENS = 5;

let last = 0;

const sightingsIn = ({ runs, candidates }: Survey): (Run | Candidate)[] => [...runs, ...candidates];
const weightOf = (survey: Survey, weigh: Weigh): number =>
  sightingsIn(survey).reduce((sum: number, each: Run | Candidate): number => sum + weigh(each), 0);

/** The least radius within which `survey` has the `wanted` weight. */
function radiusHolding(survey: Survey, weigh: Weigh, wanted: number): number {
  const screen = viewport();
  const all = sightingsIn(survey).map((each: Run | Candidate) => ({
    gap: gapBetween(each.box, screen),
    weight: weigh(each),
  }));
  return all.sort((a, b): number => a.gap - b.gap).find(({ weight }): boolean => (wanted -= weight) <= 0)?.gap ?? 0;
}

/** The page around the screen, as far as it takes to have the `wanted` weight. */
export function surveyNear(reach: Omit<Reach, 'radius'>, weigh: Weigh, wanted: number): Survey {
  const height = innerHeight;
  let radius = Math.min(last, MOST_SCREENS * height);
  let before = 0;
  const survey = surveyPage({ ...reach, radius }, (partial: Survey): number | undefined => {
    const weight = weightOf(partial, weigh);
    if (weight >= wanted) return undefined;
    // Takes what comes next to be as dense as what it has seen, unless that has proved to be a gap.
    const growth = weight > before ? Math.min((SPARE * wanted) / weight, MOST_SCREENS) : MOST_SCREENS;
    before = weight;
    return (radius = (height + radius) * growth - height + 1);
  });
  last = weightOf(survey, weigh) > TOO_MUCH * wanted ? radiusHolding(survey, weigh, SPARE * wanted) : radius;
  return survey;
}
