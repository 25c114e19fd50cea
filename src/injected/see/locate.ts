// Finds the elements that a selector, or a name and role, stands for.

import { areaOf, drawnBox, isVisible } from '../dom/geometry';
import { queryAll } from '../dom/roots';
import type { Located, Match, Wanted } from '../generated/calls';
import { addContexts, type Named } from './context';
import { named } from './describe';
import { folded, nameAll } from './listing';
import { identify, reasonFor } from './refs';
import { Rows } from './rows';
import { forgetCaches, isListed, surveyPage } from './survey';

const MOST_REPORTED = 8;

const isShown = ({ element }: Pick<Named, 'element'>): boolean => isVisible(element) && areaOf(drawnBox(element)) > 0;

export function report(all: Named[], shown: (each: Named) => boolean = isShown): Match[] {
  const rows = new Rows();
  return all
    .slice(0, MOST_REPORTED)
    .map((each: Named): Match => ({
      id: identify(each.element, each.name, reasonFor(each.element), rows),
      role: each.role,
      name: each.name,
      context: each.context,
      shown: shown(each),
    }));
}

function bySelector(selector: string, max: number): Located {
  let all: Element[];
  try {
    all = queryAll(selector);
  } catch {
    return { matches: [], count: 0, similar: [], invalid: true };
  }
  const shown = all.filter((element: Element): boolean => isShown({ element }));
  if (shown.length > 0) all = shown;
  const names = all.slice(0, MOST_REPORTED).map((element: Element): Named => named(element, reasonFor(element), max));
  addContexts(names, max);
  return { matches: report(names), count: all.length, similar: [], invalid: false };
}

function byName(name: string, role: string | null, max: number): Located {
  const wanted = folded(name);
  const all = [...nameAll(surveyPage(Infinity).candidates.filter(isListed), max).values()];
  const similar = all.filter((each: Named): boolean => folded(each.name).includes(wanted));
  const equal = similar.filter(
    (each: Named): boolean =>
      folded(each.name) === wanted && (role === null || each.role === role.trim().toLowerCase()),
  );
  const exact = equal.filter((each: Named): boolean => each.name === name);
  const matches = exact.length > 0 ? exact : equal;
  const listed = (): boolean => true;
  return {
    matches: report(matches, listed),
    count: matches.length,
    similar: matches.length > 0 ? [] : report(similar, listed),
    invalid: false,
  };
}

export function locate(wanted: Wanted, max: number): Located {
  forgetCaches();
  return 'selector' in wanted ? bySelector(wanted.selector, max) : byName(wanted.name, wanted.role, max);
}
