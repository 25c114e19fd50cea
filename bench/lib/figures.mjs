// Timing, and the tables that the figures are printed in.

export async function time(work) {
  const from = performance.now();
  const result = await work();
  return [performance.now() - from, result];
}

/** By nearest rank. */
export const percentile = (values, part) => values.toSorted((a, b) => a - b)[Math.ceil(part * values.length) - 1];
export const median = (values) => percentile(values, 0.5);
export const rounded = (value) => Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString('en');
export const spread = (values) => `${rounded(median(values))} (${rounded(percentile(values, 0.95))})`;

/** Times `work` a number of times. `between` is not timed. */
export async function repeat(times, work, between = () => {}) {
  const all = [];
  for (let round = 0; round < times; round++) {
    await between(round);
    all.push((await time(() => work(round)))[0]);
  }
  return all;
}

/** `rows` maps each row's name to its cells by column. */
export function printTable(title, rows) {
  const columns = [...new Set(Object.values(rows).flatMap(Object.keys))];
  const line = (cells) => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n${title}\n`);
  line(['', ...columns]);
  line(['---', ...columns.map(() => '---:')]);
  for (const [name, cells] of Object.entries(rows)) line([name, ...columns.map((column) => cells[column] ?? '')]);
}
