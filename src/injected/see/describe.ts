// How one control reads in a listing.

import { highlightedAmong } from '../aria/looks';
import { optionsOf, placeholderOf, statesOf, valueOf } from '../aria/state';
import type { Description } from '../generated/calls';
import type { Control } from './lines';
import { Reason } from './outline';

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
  return /^(javascript:|data:|$)/.test(href) ? undefined : href;
}

/** Describes the controls of one listing, among which some stand out. */
export function describer(controls: Control[], max: number): (control: Control) => Description {
  const items = controls.filter(
    ({ role }: Control): boolean => role === 'link' || role === 'button' || role === 'clickable' || role === 'row',
  );
  const highlighted = highlightedAmong(items.map(({ element }: Control): Element => element));
  return ({
    element,
    role,
    name,
    captioned,
    uncut,
    context,
    candidate: { reason, box, onHover },
  }: Control): Description => {
    const value = reason === Reason.Pane ? scrollPosition(element) : valueOf(element, role, max);
    const states = statesOf(element, role, onHover);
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
      size:
        reason === Reason.Picture ? [Math.round(box.right - box.left), Math.round(box.bottom - box.top)] : undefined,
      options: role === 'combobox' || role === 'listbox' ? optionsOf(element, max) : undefined,
      placeholder: value === undefined ? placeholderOf(element, name, max) : undefined,
      href: hrefOf(element),
    };
  };
}
