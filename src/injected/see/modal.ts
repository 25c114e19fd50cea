// Drops what lies behind an open modal, whether or not the page declares it as one.

import { areaOf, centreOf, holds, isPainted, overlap, plainBox, viewport, type Point } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { flatContains, matches } from '../dom/tree';
import type { Candidate } from './candidate';

const SAMPLES_PER_LAYER = 3;

function behindWhich(candidates: Candidate[], cover: Element): Set<Candidate> {
  const screen = viewport();
  const outside = candidates.filter(({ element }: Candidate): boolean => !flatContains(cover, element));
  const coveredAt = (point: Point): boolean => {
    const top = elementAt(point);
    return !!top && flatContains(cover, top);
  };
  // A declared modal that blocks the page makes it ignore the pointer or hides it from screen readers.
  const blocks =
    matches(cover, ':modal') ||
    (matches(cover, '[aria-modal=true]') && document.body && getComputedStyle(document.body).pointerEvents === 'none');
  const corners = [
    { x: 2, y: 2 },
    { x: screen.right - 20, y: screen.bottom - 20 },
    { x: 2, y: screen.bottom / 2 },
  ];
  const blocksPage = blocks || corners.every(coveredAt);
  // Consent banners along an edge often claim to be modal, and are not.
  const isBanner = getComputedStyle(cover).position === 'fixed' && !holds(plainBox(cover), centreOf(screen));
  if (!blocksPage && (!matches(cover, '[aria-modal=true]') || isBanner)) return new Set();

  const behind = new Set<Candidate>();
  for (const members of Map.groupBy(
    outside,
    ({ scope }: Candidate): Element | undefined => scope.popup ?? scope.layer,
  ).values()) {
    const samples = members
      .filter(({ box }: Candidate): boolean => areaOf(overlap(box, screen)) > 0)
      .slice(0, SAMPLES_PER_LAYER);
    const { popup, layer } = members[0].scope;
    const onTop = samples.some(({ element, box }: Candidate): boolean => {
      const top = elementAt(centreOf(overlap(box, screen)));
      return !!top && flatContains(popup ?? layer ?? element, top) && !flatContains(cover, top);
    });
    // With no backdrop, a declared modal still leaves out the page, but not what floats over it.
    if (!onTop || (!blocksPage && !popup && !layer)) for (const member of members) behind.add(member);
  }
  return behind;
}

/** Returns undefined if no modal is open. */
export function inFrontOfModal(candidates: Candidate[], covers: Element[]): Candidate[] | undefined {
  let front: Candidate[] | undefined;
  for (const cover of covers.toReversed()) {
    const declared = matches(cover, ':modal,[aria-modal=true]');
    if (declared && !isPainted(cover)) continue;
    const rest: Candidate[] = front ?? candidates;
    const behind = behindWhich(rest, cover);
    // An empty veil is no modal: the page under it stays listed, and a click says what covers it.
    // Nor is a modal that another one covers.
    const shown = rest.filter((candidate: Candidate): boolean => !behind.has(candidate));
    if (behind.size > 0 && (shown.length > 0 || (declared && !front))) front = shown;
  }
  return front;
}
