// All that the command prints, and its exit status. Text from a page passes here, and must not be able to steer the terminal.

import { BrowserError } from '../errors';

export const FAILED = 1;
export const MISUSED = 2;

/** How a run of commands went. */
export interface Outcome {
  /** The answers, in order. */
  said: string[];
  /** What would spoil the answers as a file. */
  aside?: string[];
  /** What the library gave for the last of them. */
  result?: unknown;
  thrown?: unknown;
  status?: number;
}

export interface Reply {
  stdout: string;
  stderr: string;
  status: number;
}

export const misuse = (message: string, hint: string = 'See intentic-browser --help.'): BrowserError =>
  new BrowserError(message, hint, { code: 'INVALID_ARGUMENT' });

const inert = (text: string): string => text.replaceAll('\r\n', '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');

export const print = (text: string): void => void process.stdout.write(`${inert(text)}\n`);

export const warn = (text: string): void => void process.stderr.write(`${inert(text)}\n`);

/** Anything but a `BrowserError` is a bug, and keeps its stack. */
export function wordsFor(thrown: unknown): string {
  if (!(thrown instanceof BrowserError)) return String((thrown as Error).stack ?? thrown);
  const { message, hint = '' } = thrown;
  return message.includes(hint) ? message : `${message} ${hint}`;
}

export function replyTo(
  { said, aside = [], result, thrown, status = thrown ? FAILED : 0 }: Outcome,
  asJson?: boolean,
): Reply {
  const text = said.filter(Boolean).join('\n');
  const message = thrown ? wordsFor(thrown) : '';
  if (!asJson) return { stdout: text, stderr: [...aside, message].filter(Boolean).join('\n'), status };
  const { code = 'INTERNAL', effectMayHaveCommitted = false } = (thrown ?? {}) as Partial<BrowserError>;
  const ending = thrown ? { error: { code, message, effectMayHaveCommitted } } : { result };
  return {
    stdout: JSON.stringify({ ok: !thrown, text: [...aside, text].filter(Boolean).join('\n'), ...ending }),
    stderr: '',
    status,
  };
}

export function show({ stdout, stderr, status }: Reply): void {
  if (stdout) print(stdout);
  if (stderr) warn(stderr);
  process.exitCode = status;
}

/** Two columns, indented. */
export function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]: [string, string]): number => left.length));
  return rows
    .map(([left, right]: [string, string]): string => `  ${left.padEnd(width)}  ${right}`.trimEnd())
    .join('\n');
}
