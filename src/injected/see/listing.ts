// From a survey to the described elements of one snapshot.

import { valueOf } from '../aria/state';
import { Depends, Memo } from '../dom/memo';
import { firstElement, matches } from '../dom/tree';
import type { Candidate } from './candidate';
import { addContexts, type Named } from './context';
import { named } from './describe';
import { byRank, forgetCaches, isListed, surveyPage, surveyWithin } from './survey';

export interface Query {
  limit: number;
  /** How much of each text to return. */
  max: number;
  offset?: number | null;
  find?: string | null;
}

export interface Listing {
  /** In document order. A frame has no name. */
  chosen: [Candidate, Named | undefined][];
  above: number;
  below: number;
  hidden: Element[];
}

/** Without case, accents or repeated spaces. */
export const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[łøđßı’‘]/g, (letter: string): string => UNMARKED[letter])
    .replace(/\s+/g, ' ')
    .trim();
/** Letters whose stroke Unicode does not treat as an accent. */
const UNMARKED: Record<string, string> = { 'ł': 'l', 'ø': 'o', 'đ': 'd', 'ß': 'ss', 'ı': 'i', '’': "'", '‘': "'" };

const SELF_NAMED = new Set(['link', 'button', 'heading', 'option', 'tab', 'menuitem', 'treeitem']);
const NAMED_FROM_OUTSIDE = '[aria-labelledby],[aria-owns],input,select,textarea,slot';
const ownNames = new Memo<Named & { max: number }>(Depends.OnPointer);

function remembered({ element, reason }: Candidate, max: number): Named {
  const known = ownNames.facts.get(element);
  if (known?.max === max) return { element, role: known.role, name: known.name };
  const fresh = named(element, reason, max);
  const own =
    SELF_NAMED.has(fresh.role) &&
    !fresh.guessed &&
    !matches(element, NAMED_FROM_OUTSIDE) &&
    !(firstElement(element) && element.querySelector(NAMED_FROM_OUTSIDE));
  if (own) ownNames.facts.set(element, { element, role: fresh.role, name: fresh.name, max });
  return fresh;
}

export function nameAll(candidates: Candidate[], max: number): Map<Candidate, Named> {
  const names = new Map(candidates.map((each: Candidate): [Candidate, Named] => [each, remembered(each, max)]));
  addContexts([...names.values()], max);
  return names;
}

/** Those that hold the phrase; failing that, those that hold all its words. */
function matching(names: Map<Candidate, Named>, find: string, max: number): Candidate[] {
  const phrase = folded(find);
  const texts = [...names].map(
    ([candidate, { element, role, name, context }]: [Candidate, Named]): [Candidate, string] => [
      candidate,
      folded(`${name} ${valueOf(element, role, max) ?? ''} ${context ?? ''}`),
    ],
  );
  const holding = (words: string[]): Candidate[] =>
    texts.flatMap(([candidate, text]: [Candidate, string]): Candidate | [] =>
      words.every((word: string): boolean => text.includes(word)) ? candidate : [],
    );
  const exact = holding([phrase]);
  return exact.length > 0 ? exact : holding(phrase.split(' '));
}

export function list({ limit, max, offset, find }: Query, within?: Element): Listing {
  forgetCaches();
  const inOrder = offset != null || find != null || within !== undefined;
  const survey = within ? surveyWithin(within) : surveyPage(inOrder ? Infinity : limit);
  let { above, below } = survey;
  let pool = survey.candidates.filter(isListed);
  let names = find == null ? undefined : nameAll(pool, max);
  if (names) pool = matching(names, find!, max);

  const start = Math.min(offset ?? 0, pool.length);
  const window = new Set(
    inOrder || pool.length <= limit ? pool.slice(start, start + limit) : pool.toSorted(byRank).slice(0, limit),
  );
  pool.forEach((candidate: Candidate, index: number): void => {
    if (window.has(candidate)) return;
    if (inOrder ? index < start : candidate.box.bottom <= candidate.scope.shown.top) above++;
    else below++;
  });
  const chosen = survey.candidates.filter(
    (candidate: Candidate): boolean => window.has(candidate) || !isListed(candidate),
  );
  names ??= nameAll(chosen.filter(isListed), max);
  return {
    chosen: chosen.map((candidate: Candidate): [Candidate, Named | undefined] => [candidate, names.get(candidate)]),
    above,
    below,
    hidden: survey.hidden,
  };
}
