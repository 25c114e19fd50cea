// All that the command prints. Text from a page passes here, and must not be able to steer the terminal.

import { BrowserError } from '../errors';

const inert = (text: string): string => text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export const print = (text: string): void => void process.stdout.write(`${inert(text)}\n`);

export const warn = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

/** Anything but a `BrowserError` is a bug, and keeps its stack. */
export function warnOf(thrown: unknown): void {
  if (!(thrown instanceof BrowserError)) return warn(String((thrown as Error).stack ?? thrown));
  const { message, hint = '' } = thrown;
  warn(message.includes(hint) ? message : `${message} ${hint}`);
}

/** Two columns, indented. */
export function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]: [string, string]): number => left.length));
  return rows
    .map(([left, right]: [string, string]): string => `  ${left.padEnd(width)}  ${right}`.trimEnd())
    .join('\n');
}
