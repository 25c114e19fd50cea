// How one element reads in a snapshot.

import { hintFor } from '../hint';
import { nameOf } from '../name';
import { roleOf } from '../role';
import { optionsOf, statesOf, valueOf } from '../state';
import { attribute, tagOf } from '../tree';
import { oneLine } from '../wording';
import type { Named } from './context';
import type { Box } from './geometry';
import { Reason } from './walk';

export interface Description {
  role: string;
  name: string;
  value?: string;
  states?: string[];
  context?: string;
  size?: [number, number];
  options?: string[];
}

export function named(element: Element, reason: Reason, max: number): Named {
  const declared = roleOf(element);
  let role = declared;
  if (reason === Reason.Clickable) role = 'clickable';
  else if (reason === Reason.Pane) role = 'scrollable';
  else if (declared === 'generic' || declared === 'none') role = reason === Reason.Picture && tagOf(element) !== 'canvas' && tagOf(element) !== 'video' ? 'image' : tagOf(element);
  const name = nameOf(element, declared, max, reason === Reason.Clickable);
  // A lone symbol says less than its tooltip.
  const tooltip = name.length > 0 && name.length <= 2 && !/[\p{L}\p{N}]/u.test(name) ? oneLine(attribute(element, 'title') ?? '', max) : '';
  if (tooltip !== '') return { element, role, name: tooltip };
  return name !== '' || reason === Reason.Pane ? { element, role, name } : { element, role, name: hintFor(element, declared, max), hinted: true };
}

function scrollPosition({ scrollTop, scrollHeight, clientHeight, scrollLeft, scrollWidth, clientWidth }: Element): string {
  const [done, whole] = scrollHeight > clientHeight + 4 ? [scrollTop, scrollHeight - clientHeight] : [scrollLeft, scrollWidth - clientWidth];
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
