// A table, a grid or a list of cards as columns and cells.

import { valueOf } from '../aria/state';
import { attribute, flatClosest, matches, tagOf, textContent } from '../dom/tree';
import { isBlank, wordsOf } from '../dom/wording';
import type { FoundRow, FoundTable } from '../generated/calls';
import { isHeaderRow } from './find';
import { fold, type Folded } from './fold';
import { closestBlock, isBlock, isRun, leavesOf, Reason, type Block, type Candidate, type Run } from './outline';
import { identify } from './refs';
import { Rows } from './rows';
import { isCell, isTableRow, TABLES } from './shapes';
import { forgetCaches, surveyPage, surveyWithin } from './survey';

const MOST_SPAN = 50;
/** A row with more in it than this is a part of the page's layout. */
const MOST_LEAVES = 80;

/** A table is likelier to be the data than cards are, and they than a menu. */
const weightOf = ({ element }: Block): number =>
  isTableRow(element) ? 3 : element.closest('nav,aside,[role=navigation]') ? 0.1 : 1;

/** It has fields, and says nothing of its own. */
const isFilterRow = ({ element }: Block): boolean =>
  !!element.querySelector('input:not([type=checkbox]),select') &&
  [...element.children].every((cell: Element): boolean => !!cell.querySelector('select') || isBlank(textContent(cell)));

class Reading {
  private readonly rows = new Rows();

  constructor(
    private readonly outline: Folded,
    private readonly max: number,
  ) {}

  /** The rows of each table and list. */
  private lists(): Block[][] {
    const lists = new Map<Block | undefined, Block[]>();
    const visit = (block: Block): void => {
      const { repeats, leaves } = this.outline.shapes.of(block);
      const isRow = isTableRow(block.element);
      if ((isRow || repeats || tagOf(block.element) === 'li') && leaves <= MOST_LEAVES) {
        const list =
          (isRow && closestBlock(block, ({ element }: Block): boolean => matches(element, TABLES))) || block.parent;
        if (!lists.get(list)?.push(block)) lists.set(list, [block]);
      }
      block.kids.filter(isBlock).forEach(visit);
    };
    visit(this.outline.survey.root);
    return [...lists.values()];
  }

  /** The one with the most in it. A table that says that it is one counts for more. */
  largest(): { rows: Block[]; size: number } | undefined {
    const sizeOf = (rows: Block[]): number =>
      rows.reduce(
        (sum: number, row: Block): number => sum + Math.min(this.outline.shapes.of(row).leaves, 12) - 0.5,
        0,
      ) * weightOf(rows[0]);
    return this.lists()
      .map((rows: Block[]) => ({ rows, size: sizeOf(rows) }))
      .sort((a, b): number => b.size - a.size)[0];
  }

  private textOf(piece: Block | Run): string {
    if (!isBlock(piece)) return piece.startsLine ? ` ${piece.text}` : piece.text;
    const control = piece.candidate && this.outline.controls.get(piece.candidate)!;
    if (piece.candidate?.onHover) return '';
    const own =
      control && piece.candidate!.reason !== Reason.Pane ? valueOf(control.element, control.role, this.max) : undefined;
    const inner =
      own ??
      (piece.kids.length > 0
        ? piece.kids.map((kid: Block | Run): string => this.textOf(kid)).join('')
        : control && !control.guessed
          ? control.name
          : '');
    return piece.inline && control ? inner : ` ${inner} `;
  }

  private cell(piece: Block | Run): string {
    const kids =
      isBlock(piece) && piece.kids.length > 1 && piece.kids.every(isBlock) && !piece.candidate ? piece.kids : [piece];
    return kids
      .map((kid: Block | Run): string => this.textOf(kid))
      .join(' ')
      .replace(/\s+/g, ' ')
      .trim();
  }

  private row(blocks: Block[], cells: string[]): FoundRow {
    const candidates = blocks
      .flatMap((block: Block) => leavesOf(block))
      .filter((leaf): leaf is Candidate => !isRun(leaf));
    const links = candidates.flatMap(({ element }: Candidate): string | [] =>
      element instanceof HTMLAnchorElement && /^(https?|mailto|tel):/.test(element.href) ? element.href : [],
    );
    const own = blocks[0].candidate && this.outline.controls.get(blocks[0].candidate)!;
    return {
      cells,
      links: [...new Set(links)],
      id: own && identify(own.element, own.ownName, own.candidate.reason, this.rows),
    };
  }

  table(blocks: Block[]): Omit<FoundTable, 'size'> {
    // A grid draws a row in parts where some columns are pinned, and in the order that it was scrolled to.
    const indexOf = ({ element }: Block): number => Number(attribute(element, 'aria-rowindex'));
    const rows = blocks.every((block: Block): boolean => indexOf(block) > 0)
      ? [
          ...Map.groupBy(
            blocks.toSorted((a: Block, b: Block): number => indexOf(a) - indexOf(b)),
            indexOf,
          ).values(),
        ]
      : blocks.map((block: Block): Block[] => [block]);
    const cellsIn = (block: Block): Block[] =>
      block.kids.filter(isBlock).flatMap((kid: Block): Block[] => (isCell(kid.element) ? [kid] : cellsIn(kid)));
    const columnOf = ({ element }: Block): number => Number(attribute(element, 'aria-colindex'));
    const fromAbove: { text: string; rows: number }[] = [];
    const all = rows.map((parts: Block[]): string[] => {
      const cells: string[] = [];
      const fillFromAbove = (): void => {
        while (fromAbove[cells.length]?.rows > 0)
          cells.push((fromAbove[cells.length].rows--, fromAbove[cells.length].text));
      };
      for (const cell of parts.flatMap(cellsIn).sort((a: Block, b: Block): number => columnOf(a) - columnOf(b))) {
        fillFromAbove();
        const { colSpan, rowSpan } =
          cell.element instanceof HTMLTableCellElement ? cell.element : { colSpan: 1, rowSpan: 1 };
        for (let at = 0; at < Math.min(colSpan, MOST_SPAN); at++) {
          const text = at === 0 ? this.cell(cell) : '';
          fromAbove[cells.push(text) - 1] = { text, rows: rowSpan - 1 };
        }
      }
      fillFromAbove();
      return cells;
    });
    const groupOf = ([{ element }]: Block[]): Element | null => element.parentElement;
    const isInHead = (row: Block[]): boolean =>
      groupOf(row) === groupOf(rows[0]) && groupOf(row) !== groupOf(rows.at(-1)!);
    const body = rows.findIndex(
      (row: Block[]): boolean => !isHeaderRow(row[0]) && !(row !== rows[0] && isInHead(row) && row.some(isFilterRow)),
    );
    const start = body < 0 ? rows.length : body;
    // A row of filters can stand under the headings.
    const titles = rows.slice(0, start).findLastIndex((parts: Block[]): boolean => !parts.some(isFilterRow));
    const declared = Number(
      attribute(
        flatClosest(blocks[0].element, (each: Element): boolean => matches(each, TABLES)) ?? blocks[0].element,
        'aria-rowcount',
      ),
    );
    return {
      columns: all[titles < 0 ? start - 1 : titles] ?? [],
      rows: rows.slice(start).map((parts: Block[], at: number): FoundRow => this.row(parts, all[start + at])),
      undrawn: Math.max(0, declared - rows.length),
    };
  }

  /** A card has no headings, so its parts are lined up, and named, by their classes. */
  cards(blocks: Block[]): Omit<FoundTable, 'size'> {
    const partsOf = (piece: Block | Run): (Block | Run)[] =>
      isBlock(piece) &&
      piece.kids.some((kid: Block | Run): boolean => isBlock(kid) && (!kid.inline || piece.kids.every(isBlock)))
        ? piece.kids.flatMap(partsOf)
        : [piece];
    const keys = new Map<string, number>();
    const rows = blocks.map((block: Block): string[] => {
      const cells: string[] = [];
      for (const part of partsOf(block)) {
        const text = this.cell(part);
        if (text === '') continue;
        let key = `${attribute(part.element, 'class')?.trim().split(' ', 1)[0] ?? ''} ${tagOf(part.element)}`;
        while (cells[keys.get(key) ?? -1] !== undefined) key += ' ';
        if (!keys.has(key)) keys.set(key, keys.size);
        cells[keys.get(key)!] = text;
      }
      return cells;
    });
    const columns = [...keys.keys()].map((key: string): string => wordsOf(key.split(' ', 1)[0]));
    return {
      columns: columns.some(Boolean) ? columns : [],
      rows: rows.map((cells: string[], at: number): FoundRow =>
        this.row(
          [blocks[at]],
          columns.map((_: string, column: number): string => cells[column] ?? ''),
        ),
      ),
      undrawn: 0,
    };
  }
}

/** The largest list in `target`, or in the document. A part of a table stands for the table. */
export function tableIn(target: Element | undefined, max: number): FoundTable | undefined {
  forgetCaches();
  const root =
    target && !Element.prototype.querySelector.call(target, TABLES)
      ? (flatClosest(target, (each: Element): boolean => matches(each, TABLES)) ?? target)
      : target;
  const reading = new Reading(fold(root ? surveyWithin(root) : surveyPage(), max), max);
  const list = reading.largest();
  if (!list) return undefined;
  const table = isTableRow(list.rows[0].element) ? reading.table(list.rows) : undefined;
  return {
    ...(table?.rows.every(({ cells }: FoundRow): boolean => cells.length > 0) ? table : reading.cards(list.rows)),
    size: list.size,
  };
}
