// Drops what lies behind an open modal, whether or not the page declares it as one.

import { areaOf, centreOf, holds, isPainted, overlap, plainBox, viewport, type Point } from '../dom/geometry';
import { elementAt } from '../dom/hit';
import { flatContains, matches } from '../dom/tree';
import type { Sighting } from './outline';

const SAMPLES_PER_LAYER = 3;

function behindWhich(sightings: Sighting[], cover: Element): Set<Sighting> {
  const screen = viewport();
  const outside = sightings.filter(
    ({ element }: Sighting): boolean => !Node.prototype.contains.call(cover, element) && !flatContains(cover, element),
  );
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

  const behind = new Set<Sighting>();
  for (const members of Map.groupBy(
    outside,
    ({ scope }: Sighting): Element | undefined => scope.popup ?? scope.layer,
  ).values()) {
    const samples = members
      .filter(({ box }: Sighting): boolean => areaOf(overlap(box, screen)) > 0)
      .slice(0, SAMPLES_PER_LAYER);
    const { popup, layer } = members[0].scope;
    const onTop = samples.some(({ element, box }: Sighting): boolean => {
      const top = elementAt(centreOf(overlap(box, screen)));
      return !!top && flatContains(popup ?? layer ?? element, top) && !flatContains(cover, top);
    });
    // With no backdrop, a declared modal still leaves out the page, but not what floats over it.
    if (!onTop || (!blocksPage && !popup && !layer)) for (const member of members) behind.add(member);
  }
  return behind;
}

export interface Modal {
  element: Element;
  behind: Set<Sighting>;
}

/** Undefined if no modal is open. `usable` are those of `sightings` that can be acted on. */
export function openModal(sightings: Sighting[], usable: Sighting[], covers: Element[]): Modal | undefined {
  let modal: Modal | undefined;
  for (const cover of covers.toReversed()) {
    const declared = matches(cover, ':modal,[aria-modal=true]');
    if (declared && !isPainted(cover)) continue;
    const behind = behindWhich(
      modal ? sightings.filter((each: Sighting): boolean => !modal!.behind.has(each)) : sightings,
      cover,
    );
    if (behind.size === 0) continue;
    // An empty veil is no modal: the page under it stays listed, and a click says what covers it.
    // Nor is a modal that another one covers.
    const isInFront = (each: Sighting): boolean => !behind.has(each) && !modal?.behind.has(each);
    if (!usable.some(isInFront) && (modal || !declared)) continue;
    modal = { element: modal?.element ?? cover, behind: new Set([...behind, ...(modal?.behind ?? [])]) };
  }
  return modal;
}
