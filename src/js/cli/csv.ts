// `rows` as CSV, in which no cell can become a spreadsheet's formula.

import type { Table, TableRow } from '../../../index.js';

const STARTS_FORMULA = /^\s*[=+\-@＝＋－＠]/;
const IS_NUMBER = /^[+-]?[$€£]?\d[\d.,]*%?$/;

function field(cell: string): string {
  const text = STARTS_FORMULA.test(cell) && !IS_NUMBER.test(cell) ? `'${cell}` : cell;
  // Where a spreadsheet splits at semicolons or tabs, what follows one starts a cell.
  const guarded = text.replace(/([;\t\n\r][ "]*)(?=[=+\-@])/g, "$1'");
  return /[",;\t\n\r]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

export function csvOf({ columns, rows }: Table, withLinks?: boolean): string {
  const width = rows.reduce(
    (most: number, { cells }: TableRow): number => Math.max(most, cells.length),
    columns.length,
  );
  const line = (cells: string[], links: string): string =>
    [...cells, ...Array<string>(width - cells.length).fill(''), ...(withLinks ? [links] : [])].map(field).join(',');
  const body = rows.map(({ cells, links }: TableRow): string => line(cells, links.join(' ')));
  return (columns.length ? [line(columns, 'Links'), ...body] : body).join('\n');
}
