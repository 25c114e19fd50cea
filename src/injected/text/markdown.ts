// The Markdown form of headings, lists, quotes, code, links and tables.

import { attribute, firstChild, nextSibling, tagOf } from '../dom/tree';
import { oneLine } from '../dom/wording';
import type { Writer } from './writer';

/** Ends what an element began, once its content is written. */
export type Close = () => void;

interface Table {
  /** The widest row known, which the header must match. */
  columns: number;
  rows: number;
  /** Cells written in the open row, if one is open. */
  cells?: number;
  /** For each column, the first row that no cell from above reaches into. */
  freeFrom: number[];
}

const MOST_INDENT = 40;
const MOST_SPAN = 50;
const SAMPLED_ROWS = 20;

const KINDS = new Map(
  Object.entries({
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
    ul: 'list',
    ol: 'list',
    menu: 'list',
    li: 'listitem',
    blockquote: 'blockquote',
    pre: 'pre',
    a: 'a',
    img: 'img',
    hr: 'separator',
    table: 'table',
    tr: 'row',
    td: 'cell',
    th: 'cell',
  }),
);

const KINDS_BY_ROLE = new Map(
  Object.entries({
    heading: 'heading',
    list: 'list',
    listitem: 'listitem',
    link: 'link',
    table: 'table',
    grid: 'table',
    treegrid: 'table',
    row: 'row',
    cell: 'cell',
    gridcell: 'cell',
    columnheader: 'cell',
    rowheader: 'cell',
  }),
);

/** Whether a table or a cell holds parts of the page, and not data. */
export const holdsLayout = (element: Element): boolean => !!element.querySelector('table, h1, h2, pre');

/** The width of a table of data, or nothing for one that only lays the page out. */
function columnsOf(table: Element): number | undefined {
  if (!(table instanceof HTMLTableElement)) return 0;
  if (table.matches('[role=presentation], [role=none]') || holdsLayout(table)) return undefined;
  let columns = 0;
  for (let at = 0, row; at < SAMPLED_ROWS && (row = table.rows.item(at)); at++) {
    columns = Math.max(
      columns,
      Array.from(row.cells).reduce((sum, cell) => sum + Math.min(cell.colSpan, MOST_SPAN), 0),
    );
  }
  return columns > 1 ? columns : undefined;
}

/** The text of a `<code>` that holds nothing else. */
export function soleText(element: Element): string | undefined {
  const child = firstChild(element);
  return child instanceof Text && !nextSibling(child) ? child.data : undefined;
}

export class Markdown {
  /** The next number of the open list; nothing for bullets. */
  private number: number | undefined;
  private items = 0;
  private table: Table | undefined;

  constructor(
    private readonly out: Writer,
    private readonly refOf: (link: Element) => number,
  ) {}

  /** Begins the markup for `element`, if it has any. */
  open(element: Element, tag: string): Close | undefined {
    const { out } = this;
    const kind = KINDS_BY_ROLE.get(attribute(element, 'role') ?? '') ?? KINDS.get(tag);
    if (kind === 'img') this.image(element);
    if (!kind || out.isHolding) return undefined;
    if (kind === 'link' || (kind === 'a' && attribute(element, 'href') !== null)) return this.link(element);
    if (kind === 'cell') return this.cell(element);
    if (out.inline > 0) return undefined;
    switch (kind) {
      case 'heading':
        return this.heading(element);
      case 'list':
        return this.list(element);
      case 'listitem':
        return this.item();
      case 'blockquote':
        return this.indented('> ', '> ', 2);
      case 'pre':
        return this.codeBlock();
      case 'table':
        return this.openTable(element);
      case 'row':
        return this.row();
      case 'separator':
        out.endLine(2);
        out.markup('---');
        out.endLine(2);
    }
    return undefined;
  }

  private image(image: Element): void {
    const alt = oneLine(attribute(image, 'alt') ?? '', 500);
    if (!alt) return;
    this.out.space();
    this.out.write(this.out.isHolding ? alt : `![${alt}]`);
    this.out.space();
  }

  private link(link: Element): Close {
    const { out } = this;
    out.inline++;
    out.hold();
    return () => {
      out.inline--;
      out.releaseLink(
        () => this.refOf(link),
        () => oneLine(attribute(link, 'aria-label') ?? attribute(link, 'title') ?? '', 500),
      );
    };
  }

  /** Starts the first line with `first` and the others with `rest`. */
  private indented(first: string, rest: string, breaks: number): Close {
    const { out } = this;
    const { indent, marker } = out;
    out.endLine(breaks);
    if (indent.length < MOST_INDENT) out.indent += rest;
    out.marker = (marker ?? indent).slice(0, MOST_INDENT + 10) + first;
    return () => {
      out.indent = indent;
      if (out.marker !== undefined) out.marker = marker;
      out.endLine(breaks);
    };
  }

  private heading(heading: Element): Close {
    const { out } = this;
    const level = /^[1-6]$/.exec(attribute(heading, 'aria-level') ?? tagOf(heading).slice(1))?.[0] ?? 2;
    const close = this.indented(`${'#'.repeat(Number(level))} `, '', 2);
    out.inline++;
    return () => {
      out.inline--;
      close();
    };
  }

  private list(list: Element): Close {
    const { out, number } = this;
    const breaks = this.items > 0 ? 1 : 2;
    this.number = list instanceof HTMLOListElement ? list.start : undefined;
    out.endLine(breaks);
    return () => {
      this.number = number;
      out.endLine(breaks);
    };
  }

  private item(): Close {
    const bullet = this.number === undefined ? '- ' : `${this.number++}. `;
    const close = this.indented(bullet, ' '.repeat(bullet.length), 1);
    this.items++;
    return () => {
      this.items--;
      close();
    };
  }

  private codeBlock(): Close {
    const { out } = this;
    out.endLine(2);
    out.hold();
    return () => {
      out.releaseCode();
      out.endLine(2);
    };
  }

  private openTable(element: Element): Close {
    const { out, table } = this;
    const columns = columnsOf(element);
    this.table = columns === undefined ? undefined : { columns, rows: 0, freeFrom: [] };
    out.endLine(2);
    return () => {
      this.table = table;
      out.endLine(2);
    };
  }

  private row(): Close | undefined {
    const { out, table } = this;
    if (!table) return undefined;
    out.endLine(table.rows === 0 ? 2 : 1);
    out.inline++;
    out.inCell = true;
    table.cells = 0;
    return () => {
      const isHeader = table.rows === 0 && !!table.cells;
      if (isHeader) this.pad(table, table.columns - table.cells!);
      out.inline--;
      out.inCell = false;
      out.endLine();
      if (isHeader) out.markup(`|${' --- |'.repeat(table.cells!)}`);
      if (table.cells) table.rows++;
      table.cells = undefined;
      out.endLine();
    };
  }

  private cell(cell: Element): Close | undefined {
    const { out, table } = this;
    // A cell inside another cell belongs to a table that is being flattened.
    if (table?.cells === undefined || out.inline > 1) return undefined;
    if (table.cells === 0) out.markup('|');
    while (table.freeFrom[table.cells] > table.rows) this.pad(table, 1);
    const { colSpan, rowSpan } = cell instanceof HTMLTableCellElement ? cell : { colSpan: 1, rowSpan: 1 };
    const span = Math.min(colSpan, MOST_SPAN);
    for (let at = 0; at < span; at++) table.freeFrom[table.cells + at] = table.rows + rowSpan;
    out.space();
    out.inline++;
    return () => {
      out.inline--;
      this.pad(table, span);
    };
  }

  /** Ends `count` cells. */
  private pad(table: Table, count: number): void {
    for (let at = 0; at < count; at++) {
      this.out.space();
      this.out.markup('|');
      table.cells!++;
    }
  }
}
