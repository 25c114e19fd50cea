// How one control reads in a listing.

import { highlightedAmong } from '../aria/looks';
import { ignoresPointer, optionsOf, placeholderOf, statesOf, valueOf } from '../aria/state';
import { Depends, Memo } from '../dom/memo';
import { focusedElement } from '../dom/roots';
import { tagOf } from '../dom/tree';
import type { Description } from '../generated/calls';
import type { Control } from './lines';
import { SELF_NAMED } from './naming';
import { Reason } from './outline';

type Condition = Pick<Description, 'value' | 'states' | 'options' | 'placeholder'>;

/** What these hold changes with no mutation. */
const LIVE = new Set(['input', 'textarea', 'select', 'option']);
const conditions = new Memo<Condition & { role: string; onHover: boolean; isInert: boolean }>(Depends.OnPointer);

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

function hrefOf(element: Element): string | undefined {
  const href = element instanceof HTMLAnchorElement || element instanceof HTMLAreaElement ? element.href : '';
  return href === '' || /^(javascript|data):/.test(href) ? undefined : href;
}

function readCondition({ element, role, name, candidate: { reason, onHover } }: Control, max: number): Condition {
  const value = reason === Reason.Pane ? scrollPosition(element) : valueOf(element, role, max);
  return {
    value,
    states: statesOf(element, role, onHover),
    options: role === 'combobox' || role === 'listbox' ? optionsOf(element, max) : undefined,
    placeholder: value === undefined ? placeholderOf(element, name, max) : undefined,
  };
}

/** From memory for a control that holds nothing. Of its states, only the focus and a style can change with no mutation. */
function conditionOf(control: Control, max: number, focused: Element | null): Condition {
  const { element, role, candidate } = control;
  if (!SELF_NAMED.has(role) || LIVE.has(tagOf(element)) || element === focused) return readCondition(control, max);
  const known = conditions.facts.get(element);
  const isInert = ignoresPointer(element, role);
  if (known?.role === role && known.onHover === candidate.onHover && known.isInert === isInert) return known;
  const fresh = readCondition(control, max);
  if (!fresh.states?.includes('focused'))
    conditions.facts.set(element, { ...fresh, role, onHover: candidate.onHover, isInert });
  return fresh;
}

/** Describes the controls of one listing, among which some stand out. */
export function describer(controls: Control[], max: number): (control: Control) => Description {
  const items = controls.filter(
    ({ role }: Control): boolean => role === 'link' || role === 'button' || role === 'clickable' || role === 'row',
  );
  const highlighted = highlightedAmong(items.map(({ element }: Control): Element => element));
  const focused = focusedElement();
  return (control: Control): Description => {
    const { element, role, name, captioned, uncut, context, candidate } = control;
    const { value, states, options, placeholder } = conditionOf(control, max, focused);
    const { left, top, right, bottom } = candidate.box;
    return {
      role,
      name,
      captioned,
      uncut,
      value,
      states:
        highlighted.has(element) && (states ?? []).every((state: string): boolean => state === 'focused')
          ? ['highlighted', ...(states ?? [])]
          : states,
      context,
      size: candidate.reason === Reason.Picture ? [Math.round(right - left), Math.round(bottom - top)] : undefined,
      options,
      placeholder,
      href: hrefOf(element),
    };
  };
}
