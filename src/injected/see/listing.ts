// Which lines of a document go to Rust: a little more than it will show, since each of their controls gets a number.

import { textContent } from '../dom/tree';
import { oneLine } from '../dom/wording';
import type { ViewRequest } from '../generated/calls';
import { addContexts } from './context';
import { find } from './find';
import { fold, type Folded } from './fold';
import { controlsOf, firstSightingOf, isControl, isPhrase, type Bit, type Control, type Line } from './lines';
import type { News } from './news';
import { isRun, type Candidate, type Run } from './outline';
import { surveyNear } from './radius';
import { forgetCaches, isListed, surveyPage, surveyWithin, type Survey } from './survey';

export type Query = Pick<ViewRequest, 'extent' | 'max' | 'find'>;

export interface Listing {
  folded: Folded;
  /** In reading order. */
  lines: Line[];
  /** The names of the controls that every row reveals on hover. */
  onHover: string[];
  /** What was left out: counts of controls, whether any text was, and the next headings. */
  above: number;
  below: number;
  moreText: boolean;
  headings: string[];
}

/** What a control takes to write, in characters. */
const CONTROL_LENGTH = 24;
/** So that a long list still leaves room for the page it belongs to. */
const MOST_PROMOTED_PER_POPUP = 60;
const MOST_HEADINGS = 8;

const listedIn = ({ bits }: Line): Control[] =>
  bits.filter(isControl).filter(({ candidate }: Control): boolean => isListed(candidate));
const lengthOf = ({ bits }: Line): number =>
  bits.reduce(
    (sum: number, bit: Bit): number =>
      sum + (isPhrase(bit) ? bit.text.length : bit.folded ? 0 : CONTROL_LENGTH + (bit.bare ? 0 : bit.name.length)),
    0,
  );

const roughLength = (each: Run | Candidate): number =>
  isRun(each) ? each.text.length : each.onHover ? 0 : CONTROL_LENGTH + 8;
const asControl = (each: Run | Candidate): number => (isRun(each) ? 0 : 1);

/** Puts what floats over the page ahead of it. */
function promoteLayers(lines: Line[]): void {
  const scopeOf = ({ bits }: Line): Run['scope'] => firstSightingOf(bits[0]).scope;
  for (const [popup, members] of Map.groupBy(lines, (line: Line): Element | undefined => scopeOf(line).popup)) {
    if (popup)
      for (const line of members.toSorted(byRank).slice(0, MOST_PROMOTED_PER_POPUP))
        line.rank = -0.5 - 1 / (2 + line.rank);
    else
      for (const line of members)
        if (line.rank === 0 && (scopeOf(line).layer || scopeOf(line).pinned)) line.rank = -0.1;
  }
}

function foldHoverControls(lines: Line[]): string[] {
  const inRows = controlsOf(lines.filter(({ isRow }: Line): boolean => isRow));
  const byName = Map.groupBy(
    inRows.filter(({ candidate, name }: Control): boolean => candidate.onHover && name !== ''),
    ({ name }: Control): string => name,
  );
  for (const [name, twins] of byName) {
    if (twins.length < 2) byName.delete(name);
    else for (const twin of twins) twin.folded = true;
  }
  return [...byName.keys()];
}

const byRank = (a: Line, b: Line): number => a.rank - b.rank;

/** The first of `lines` that together are enough. */
function take(lines: Line[], weigh: (line: Line) => number, enough: number): Line[] {
  let sum = 0;
  const end = lines.findIndex((line: Line): boolean => (sum += weigh(line)) > enough);
  return end < 0 ? lines : lines.slice(0, end + 1);
}

function chosen(lines: Line[], { offset, limit, nearLength, wholeLength, mostLength }: Query['extent']): Set<Line> {
  const count = (line: Line): number => listedIn(line).length;
  if (offset == null) {
    const nearest = lines.toSorted(byRank);
    if (limit != null) return new Set(take(nearest, count, limit));
    if (take(lines, lengthOf, wholeLength) === lines) return new Set(lines);
    const onScreen = take(
      nearest.filter(({ rank }: Line): boolean => rank <= 0),
      lengthOf,
      mostLength,
    );
    return new Set([...onScreen, ...take(nearest, lengthOf, nearLength)]);
  }
  const skipped = offset === 0 ? 0 : take(lines, count, offset - 1).length - 1;
  let room = mostLength;
  const window = take(lines, count, offset + limit!).slice(Math.max(skipped, 0));
  return new Set(window.filter((line: Line): boolean => (room -= lengthOf(line)) > 0 || line.bits.some(isControl)));
}

function surveyed({ extent, max }: Query, within?: Element, news?: News): Survey {
  if (within) return surveyWithin(within, max);
  if (extent.offset != null) return surveyPage({ margin: max, news });
  return extent.limit == null
    ? surveyNear({ margin: max, news }, roughLength, extent.nearLength)
    : surveyNear({ margin: max, news }, asControl, extent.limit + 1);
}

export function list(query: Query, secrets: string[], within?: Element, news?: News): Listing {
  forgetCaches();
  const folded = fold(surveyed(query, within, news), query.max, secrets);
  const pool = query.find.length > 0 ? find(folded, query.find, query.max) : folded.lines;
  // Whoever asks for some rows gets all their controls.
  const isPart = query.find.length > 0 && pool.length <= 5;
  const onHover = isPart ? [] : foldHoverControls(pool);
  promoteLayers(pool);
  const kept = chosen(pool, query.extent);
  const lines = pool.filter((line: Line): boolean => kept.has(line));
  addContexts(folded, new Set(controlsOf(lines)));

  const { headings: far, ...counts } = folded.survey.beyond();
  const listing: Listing = { folded, lines, onHover, ...counts, moreText: folded.survey.partial, headings: [] };
  const first = pool.indexOf(lines[0]);
  pool.forEach((line: Line, at: number): void => {
    if (kept.has(line)) return;
    const isAbove = query.extent.offset == null ? line.above : at < first;
    listing[isAbove ? 'above' : 'below'] += listedIn(line).length;
    listing.moreText ||= line.bits.some(isPhrase);
    if (!isAbove && !line.isRow)
      listing.headings.push(
        ...listedIn(line).flatMap(({ role, name }: Control): string | [] => (role === 'heading' ? name : [])),
      );
  });
  const topics = far.filter((heading: Element): boolean => !heading.closest('li,tr,article')).slice(0, MOST_HEADINGS);
  listing.headings = [
    ...listing.headings,
    ...topics.map((heading: Element): string => oneLine(textContent(heading), query.max)),
  ].slice(0, MOST_HEADINGS);
  return listing;
}
