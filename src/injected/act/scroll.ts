// Scrolls the page or a pane by most of a screen.

import { centreOf, overlap, plainBox, viewport } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { flatClosest } from '../dom/tree';
import type { ScrollDirection, Scrolled } from '../generated/calls';
import { Reason, type Candidate } from '../see/outline';
import { scrolls } from '../see/scope';
import { surveyPage } from '../see/survey';
import { bringIntoView } from './aim';

/** The rest stays in view, so that the reader keeps their place. */
const SCREENFUL = 0.85;

function canScroll(element: Element, vertical: boolean): boolean {
  const isPage = element === document.scrollingElement;
  const overflowOf = (each: Element): string => getComputedStyle(each)[vertical ? 'overflowY' : 'overflowX'];
  if (!isPage && element === document.body && overflowOf(document.documentElement) === 'visible') return false;
  const allowed = isPage
    ? ![document.documentElement, document.body ?? element].some(
        (each: Element): boolean => overflowOf(each) === 'hidden',
      )
    : scrolls(overflowOf(element));
  return (
    allowed &&
    (vertical ? element.scrollHeight > element.clientHeight + 1 : element.scrollWidth > element.clientWidth + 1)
  );
}

/** A pane in an open dialog; else the page; else the pane that fills most of it. */
function mainScroller(vertical: boolean): Element | undefined {
  const usable = (element: Element): boolean => canScroll(element, vertical);
  const dialog = flatClosest(elementAt(centreOf(viewport())), (each: Element): boolean =>
    Element.prototype.matches.call(each, ':modal,[aria-modal=true]'),
  );
  if (!dialog && document.scrollingElement && usable(document.scrollingElement)) return document.scrollingElement;
  const area = ({ element }: Candidate): number => element.clientWidth * element.clientHeight;
  const panes = surveyPage({ radius: 0 }).candidates.filter(
    ({ reason, element }: Candidate): boolean => reason === Reason.Pane && usable(element),
  );
  return (
    panes.sort((a: Candidate, b: Candidate): number => area(b) - area(a))[0]?.element ?? flatClosest(dialog, usable)
  );
}

export function scroll(target: Element | undefined, direction: ScrollDirection | undefined): Scrolled {
  if (target && !direction) {
    bringIntoView(target);
    return { moved: true };
  }
  const vertical = direction !== 'left' && direction !== 'right';
  const takesWheel = !!target?.matches?.('canvas,iframe,svg');
  const scroller = takesWheel
    ? undefined
    : target
      ? flatClosest(target, (each: Element): boolean => canScroll(each, vertical))
      : mainScroller(vertical);
  if (!scroller) {
    if (target) bringIntoView(target, 'nearest');
    return { moved: false, wheel: centreOf(target ? overlap(plainBox(target), viewport()) : viewport()) };
  }
  if (scroller !== document.scrollingElement) bringIntoView(scroller, 'nearest');
  const { scrollLeft, scrollTop, scrollHeight, clientWidth, clientHeight } = scroller;
  const step =
    direction === 'top' || direction === 'bottom'
      ? scrollHeight
      : SCREENFUL * (vertical ? Math.min(clientHeight, innerHeight) : clientWidth);
  const sign = direction === 'up' || direction === 'left' || direction === 'top' ? -1 : 1;
  scroller.scrollBy({ [vertical ? 'top' : 'left']: sign * step, behavior: 'instant' });
  return { moved: scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop };
}
