// Which of several elements are in the row, card, section or dialog that says a phrase.

import { attribute } from '../dom/tree';
import { isHeading } from './find';
import type { Folded } from './fold';
import { headingLevel } from './kinds';
import { BAR, isControl, wordsIn, type Control, type Line } from './lines';
import { folded, holdsEachWord, holdsWords } from './matching';
import { closestBlock, type Block } from './outline';

/** An element, by the block that it is in and the index of its line. */
export interface Whereabouts {
  block: Block;
  line: number;
}

interface Group<Item> {
  /** The first line, and the one after the last. */
  range: [number, number];
  items: Item[];
}

const isUnder = (block: Block, outer: Block): boolean =>
  !!closestBlock(block, (each: Block): boolean => each === outer);

const levelOf = ({ bits }: Line): number => headingLevel((bits[0] as Control).element);

class Search<Item extends Whereabouts> {
  private readonly ranges = new Map<Block, [number, number]>();

  constructor(
    private readonly outline: Folded,
    private readonly items: Item[],
  ) {
    outline.lines.forEach(({ block }: Line, at: number): void => {
      for (let each: Block | undefined = block; each; each = each.parent)
        this.ranges.set(each, [this.ranges.get(each)?.[0] ?? at, at + 1]);
    });
  }

  private itemsIn([start, end]: [number, number]): Item[] {
    return this.items.filter(({ line }: Item): boolean => line >= start && line < end);
  }

  labelled(phrase: string): Group<Item>[] {
    return [...this.ranges]
      .filter(
        ([{ element, candidate }]): boolean =>
          !candidate && holdsWords(folded(attribute(element, 'aria-label') ?? ''), phrase),
      )
      .map(([, range]): Group<Item> => ({ range, items: this.itemsIn(range) }));
  }

  /** Headings divide a block as elements would. */
  private sectionAround(at: number, [start, end]: [number, number]): [number, number] {
    const { lines } = this.outline;
    const starts = (line: Line): boolean => isHeading(line) && !line.isRow;
    let first = at;
    while (first > start && !starts(lines[first])) first--;
    const level = starts(lines[first]) ? levelOf(lines[first]) : Infinity;
    let last = at + 1;
    while (last < end && !(starts(lines[last]) && levelOf(lines[last]) <= level)) last++;
    return [first, last];
  }

  private isItem(block: Block): boolean {
    const { repeats, letters, controls } = this.outline.shapes.of(block);
    return repeats && (letters > 0 || controls > 1);
  }

  /** The smallest group around a line that has any of the items. It never reaches into another row. */
  around(at: number): Group<Item> | undefined {
    const line = this.outline.lines[at];
    const own = this.itemsIn([at, at + 1]);
    if (own.length > 0) return { range: [at, at + 1], items: own };
    let hasLeftItem = false;
    for (let scope: Block | undefined = line.block; scope; scope = scope.parent) {
      const isInCard = closestBlock(
        scope,
        (each: Block): boolean => this.isItem(each) || each.element === this.outline.survey.modal?.element,
      );
      if (hasLeftItem && !isInCard) return undefined;
      const whole = this.ranges.get(scope)!;
      const range = this.outline.shapes.of(scope).repeats && !isHeading(line) ? whole : this.sectionAround(at, whole);
      // A title speaks for the rows under it. Any other line does not.
      const isTitle = !hasLeftItem && at === range[0];
      const isInOtherItem = ({ block }: Item): boolean => {
        const item = closestBlock(
          block,
          (each: Block): boolean => each === scope || (this.isItem(each) && this.outline.shapes.of(each).letters > 0),
        );
        return !!item && item !== scope && !isUnder(line.block, item);
      };
      const items = this.itemsIn(range).filter((item: Item): boolean => isTitle || !isInOtherItem(item));
      if (items.length > 0) return { range, items };
      if (range[1] < whole[1] && isHeading(this.outline.lines[range[0]])) return undefined;
      hasLeftItem ||= this.isItem(scope);
    }
    return undefined;
  }
}

const holds = ({ range: outer }: Group<unknown>, { range: inner }: Group<unknown>): boolean =>
  outer[0] <= inner[0] && outer[1] >= inner[1] && outer[1] - outer[0] > inner[1] - inner[0];

/** Past this many lines that say it, a phrase singles nothing out. */
const MOST_MENTIONS = 200;

/** A cell that is the phrase wins over one that has its words, and "Item 1" is never taken for "Item 10". */
export function inside<Item extends Whereabouts>(outline: Folded, given: string, items: Item[]): Item[] {
  const [phrase, search] = [folded(given), new Search(outline, items)];
  // A field's value is what its row says, too.
  const said = (line: Line): string[] => [
    ...wordsIn(line),
    ...line.bits
      .filter(isControl)
      .map(({ element }: Control): string =>
        element instanceof HTMLInputElement && element.type === 'text' ? element.value : '',
      ),
  ];
  const cells = outline.lines.map((line: Line): string[] =>
    said(line)
      .flatMap((text: string): string[] => text.split(BAR))
      .map(folded),
  );
  const texts = cells.map((each: string[]): string => each.join(' '));
  const mentions = (test: (at: number) => boolean): number[] => [...texts.keys()].filter(test).slice(0, MOST_MENTIONS);
  const groupsOf = (lines: number[]): Group<Item>[] =>
    lines.flatMap((at: number): Group<Item> | [] => search.around(at) ?? []);

  const asWords = mentions((at: number): boolean => holdsWords(texts[at], phrase));
  const tries = [
    (): Group<Item>[] =>
      groupsOf(mentions((at: number): boolean => cells[at].includes(phrase))).filter(
        ({ range }): boolean => range[1] - range[0] === 1,
      ),
    (): Group<Item>[] => [...groupsOf(asWords), ...search.labelled(phrase)],
    (): Group<Item>[] =>
      groupsOf(
        mentions(
          (at: number): boolean =>
            asWords.length === 0 && phrase.split(' ').every((word: string): boolean => holdsWords(texts[at], word)),
        ),
      ),
    (): Group<Item>[] =>
      groupsOf(
        mentions(
          (at: number): boolean => asWords.length === 0 && !/\d/.test(phrase) && holdsEachWord(texts[at], phrase),
        ),
      ),
  ];
  for (const attempt of tries) {
    const groups = attempt().filter((group: Group<Item>): boolean => group.items.length > 0);
    const found = new Set(
      groups
        .filter((group): boolean => !groups.some((other): boolean => holds(group, other)))
        .flatMap((group): Item[] => group.items),
    );
    if (found.size > 0) return items.filter((item: Item): boolean => found.has(item));
  }
  return [];
}
