// How one element reads in a snapshot.

import { guessName } from '../aria/guess';
import { nameOf } from '../aria/name';
import { roleOf } from '../aria/role';
import { optionsOf, statesOf, valueOf } from '../aria/state';
import type { Box } from '../dom/geometry';
import { attribute, tagOf } from '../dom/tree';
import { oneLine } from '../dom/wording';
import type { Description } from '../generated/calls';
import { Reason } from './candidate';
import type { Named } from './context';

export function named(element: Element, reason: Reason, max: number): Named {
  const declared = roleOf(element);
  let role = declared;
  if (reason === Reason.Clickable) role = 'clickable';
  else if (reason === Reason.Pane) role = 'scrollable';
  else if (declared === 'generic' || declared === 'none')
    role =
      reason === Reason.Picture && tagOf(element) !== 'canvas' && tagOf(element) !== 'video' ? 'image' : tagOf(element);
  const name = nameOf(element, declared, max, reason === Reason.Clickable);
  // A lone symbol says less than its tooltip.
  const tooltip =
    name.length > 0 && name.length <= 2 && !/[\p{L}\p{N}]/u.test(name)
      ? oneLine(attribute(element, 'title') ?? '', max)
      : '';
  if (tooltip !== '') return { element, role, name: tooltip };
  return name !== '' || reason === Reason.Pane
    ? { element, role, name }
    : { element, role, name: guessName(element, declared, max), guessed: true };
}

function scrollPosition({
  scrollTop,
  scrollHeight,
  clientHeight,
  scrollLeft,
  scrollWidth,
  clientWidth,
}: Element): string {
  const [done, whole] =
    scrollHeight > clientHeight + 4
      ? [scrollTop, scrollHeight - clientHeight]
      : [scrollLeft, scrollWidth - clientWidth];
  return `${Math.round((100 * Math.abs(done)) / whole)}% scrolled`;
}

export function describe({ element, role, name, context }: Named, reason: Reason, box: Box, max: number): Description {
  return {
    role,
    name,
    value: reason === Reason.Pane ? scrollPosition(element) : valueOf(element, role, max),
    states: statesOf(element, role),
    context,
    size: reason === Reason.Picture ? [Math.round(box.right - box.left), Math.round(box.bottom - box.top)] : undefined,
    options: role === 'combobox' || role === 'listbox' ? optionsOf(element, max) : undefined,
  };
}
