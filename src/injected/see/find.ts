// The lines that say a phrase, as whole rows.

import { statesOf, valueOf } from '../aria/state';
import { matches } from '../dom/tree';
import type { Folded } from './fold';
import { isControl, isPhrase, wordsIn, type Bit, type Control, type Line } from './lines';
import { beginsWord, firstFound, folded, holdsEachWord } from './matching';
import { closestBlock, Reason, type Block } from './outline';
import { isTableRow, TABLES } from './shapes';

/** A card with more in it than this is a part of the page, and no row. */
const MOST_LEAVES_IN_A_CARD = 30;
const LONGEST_CAPTION = 40;
const LINES_UNDER_A_HEADING = 3;

export const isHeading = ({ bits }: Line): boolean => isControl(bits[0]) && bits[0].role === 'heading';

/** A frame is searched by itself. */
const isFrame = ({ bits: [first] }: Line): boolean => isControl(first) && first.candidate.reason === Reason.Frame;

export const isHeaderRow = ({ element }: Block): boolean =>
  isTableRow(element) &&
  !!element.querySelector('th,[role=columnheader]') &&
  (matches(element, 'thead > *') || !element.querySelector('td,[role=gridcell],[role=cell]'));

const tableOf = (block: Block): Block | undefined =>
  closestBlock(block, ({ element }: Block): boolean => matches(element, TABLES));

const isOnHover = (bit: Bit): boolean => isControl(bit) && bit.candidate.onHover;

function textOf(line: Line, max: number, withStates: boolean): string {
  const controls = line.bits.filter(isControl);
  const values = controls.map(({ element, role }: Control): string => valueOf(element, role, max) ?? '');
  const states = (withStates ? controls : []).flatMap(
    ({ element, role }: Control): string[] => statesOf(element, role, false) ?? [],
  );
  return folded([...wordsIn(line), ...values, ...states.map((state: string): string => `(${state})`)].join(' '));
}

/** With each come the rest of its card, its table's headings, and what a heading or a caption introduces. */
export function find({ lines, shapes }: Folded, phrases: string[], max: number): Line[] {
  const withStates = phrases.some((phrase: string): boolean => phrase.startsWith('('));
  const texts = lines.map((line: Line): string => textOf(line, max, withStates));
  // Every row would have the words of the controls that hovering reveals.
  const onShow = lines.map((line: Line, at: number): string =>
    line.bits.some(isOnHover)
      ? textOf({ ...line, bits: line.bits.filter((bit) => !isOnHover(bit)) }, max, withStates)
      : texts[at],
  );
  const places = [...lines.keys()];
  const found = phrases
    .map(folded)
    .flatMap((phrase: string): number[] =>
      firstFound(places, [
        (at: number): boolean => beginsWord(onShow[at], phrase),
        (at: number): boolean => beginsWord(texts[at], phrase),
        (at: number): boolean => texts[at].includes(phrase),
        (at: number): boolean => holdsEachWord(texts[at], phrase),
      ]),
    );

  const [wanted, cards, tables] = [new Set<Line>(), new Set<Block | undefined>(), new Set<Block | undefined>()];
  const cardOf = ({ block, isRow }: Line): Block | undefined =>
    closestBlock(
      isRow ? undefined : block,
      (each: Block): boolean => shapes.of(each).repeats && shapes.of(each).leaves <= MOST_LEAVES_IN_A_CARD,
    );
  for (const at of found) {
    const line = lines[at];
    wanted.add(line);
    cards.add(cardOf(line));
    if (isTableRow(line.block.element)) tables.add(tableOf(line.block));
    const isCaption =
      !line.isRow && line.bits.every(isPhrase) && texts[at].length <= LONGEST_CAPTION && !/\d/.test(texts[at]);
    const introduced = lines.slice(
      at + 1,
      at + 1 + (isHeading(line) && line.bits.length === 1 ? LINES_UNDER_A_HEADING : Number(isCaption)),
    );
    for (const next of introduced) {
      if (isHeading(next)) break;
      wanted.add(next);
    }
  }
  cards.delete(undefined);
  tables.delete(undefined);
  return lines.filter(
    (line: Line): boolean =>
      wanted.has(line) ||
      isFrame(line) ||
      (cards.size > 0 && !!closestBlock(line.block, (each: Block): boolean => cards.has(each))) ||
      (tables.size > 0 && line.isRow && isHeaderRow(line.block) && tables.has(tableOf(line.block))),
  );
}
