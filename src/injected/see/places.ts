// Where a control stands, in words that stay true when the page is drawn again.

import { revision } from '../dom/memo';
import { attribute, flatParent, rootOf, textContent } from '../dom/tree';
import type { Folded } from './fold';
import { headingLevel, HEADINGS } from './kinds';
import { isControl, isPhrase, wordsIn, type Control, type Line } from './lines';
import { closestBlock, type Block } from './outline';
import { withoutCount } from './redraws';

export interface Place {
  /** Its role and name, what its group says, and the headings and dialog that it is under. */
  says: string;
  /** No other control in the outline fits that. */
  isUnique: boolean;
  /** How many levels above it its row is. */
  up: number;
}

/** Names are read to different lengths at different times. */
const LONGEST_NAME = 100;
/** How many lines before and after a control can be its caption. */
const NEARBY_LINES = [-1, -2, -3, -4, -5, -6, 1];

let headings: { revision: number; all: Element[]; over: number[] } | undefined;

/** The document's headings, each with the index of the one that it comes under. */
function currentHeadings(): NonNullable<typeof headings> {
  if (headings?.revision === revision) return headings;
  const all = [...document.querySelectorAll(HEADINGS)];
  const over: number[] = [];
  all.forEach((heading: Element, at: number): void => {
    let outer = at - 1;
    while (outer >= 0 && headingLevel(all[outer]) >= headingLevel(heading)) outer = over[outer];
    over.push(outer);
  });
  return (headings = { revision, all, over });
}

/** Read from the document, since an outline may begin below them. */
class Trails {
  private readonly headings = currentHeadings();
  private readonly texts = new Map<number, string>();
  private at = -1;

  private textAt(at: number): string {
    if (at < 0) return '';
    if (!this.texts.has(at))
      this.texts.set(at, `${this.textAt(this.headings.over[at])}\n${textContent(this.headings.all[at])}`);
    return this.texts.get(at)!;
  }

  of(element: Element): string {
    const { all } = this.headings;
    if (all.length === 0) return '';
    for (let root = rootOf(element); root instanceof ShadowRoot; root = rootOf(element)) element = root.host;
    const isPast = (at: number): boolean =>
      all[at] === element || (all[at].compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
    // Controls come in document order, so the last answer is the place to search from.
    for (let step = 1; step > 0 && this.at + 1 < all.length;) {
      if (this.at + step < all.length && isPast(this.at + step)) [this.at, step] = [this.at + step, 2 * step];
      else step >>= 1;
    }
    return this.textAt(this.at);
  }
}

/** The text beside a line, in the smallest block that has any. Lists are groups of their own. */
function captionOf(lines: Line[], at: number): string {
  const nearby = NEARBY_LINES.flatMap((offset: number): Line | [] => lines[at + offset] ?? []).filter(
    ({ bits, isRow }: Line): boolean => bits.some(isPhrase) && !(isRow && bits.some(isControl)),
  );
  for (let around: Block | undefined = lines[at].block; around && nearby.length > 0; around = around.parent) {
    const inside = nearby.filter(
      ({ block }: Line): boolean => !!closestBlock(block, (each: Block): boolean => each === around),
    );
    if (inside.length > 0) return inside.flatMap(wordsIn).join('\n');
  }
  return '';
}

function levelsUp(element: Element | undefined, row: Element): number {
  let up = 0;
  for (; element && element !== row; element = flatParent(element)) up++;
  return element ? up : 0;
}

export function placesOf({ lines }: Folded): Map<Control, Place> {
  const [places, firstToSay, trails] = [new Map<Control, Place>(), new Map<string, Place>(), new Trails()];
  const { href } = location;
  lines.forEach((line: Line, at: number): void => {
    const hasText =
      line.bits.some((bit) => isPhrase(bit) || bit.role === 'row') || (line.isRow && line.bits.length > 1);
    let group: string | undefined;
    for (const control of line.bits.filter(isControl)) {
      const { element, role, ownName, candidate } = control;
      const address = role === 'link' && !line.isRow ? (attribute(element, 'href') ?? '') : '';
      // A link means where it leads. The same row can stand on the pages of two records.
      const around =
        address.length > 1 && !address.startsWith('javascript:')
          ? address
          : (group ??=
              line.isRow && hasText
                ? `${href}\n${wordsIn(line).join('\n')}`
                : `${hasText ? wordsIn(line).join('\n') : ''}\n${captionOf(lines, at)}`);
      // A row's own name takes in what hovering shows, and its line says the rest.
      const name = role === 'row' ? '' : withoutCount(element, ownName);
      const popup = candidate.scope.popup ? `in ${attribute(candidate.scope.popup, 'aria-label')}` : '';
      const place = {
        says: `${role}\n${name.slice(0, LONGEST_NAME)}\n${popup}${trails.of(element)}\n\n${around}`,
        isUnique: true,
        up: line.isRow ? levelsUp(element, line.block.element) : 0,
      };
      const twin = firstToSay.get(place.says);
      if (twin) twin.isUnique = place.isUnique = false;
      else firstToSay.set(place.says, place);
      places.set(control, place);
    }
  });
  return places;
}
