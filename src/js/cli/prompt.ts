// Reads commands from stdin, one a line, and prints what the tools answer.

import { createInterface } from 'node:readline';
import { BrowserError } from '../errors';
import type { BrowserTool } from '../tools';
import { COMMAND_HELP, COMMAND_NAMES, readCommand } from './commands';
import { print, warnOf } from './terminal';

async function obey(line: string, tools: BrowserTool[], signal: AbortSignal): Promise<string> {
  if (/^(help|\?)$/i.test(line)) return COMMAND_HELP;
  const { tool, input } = readCommand(line);
  const offered = tools.find(({ name }: BrowserTool): boolean => name === tool);
  if (!offered)
    throw new BrowserError('Running JavaScript is turned off.', 'Start again with --allow-evaluate.', {
      code: 'UNSUPPORTED',
    });
  return offered.run(input, { signal });
}

const completer = (typed: string): [string[], string] => [
  COMMAND_NAMES.filter((name: string): boolean => name.startsWith(typed)),
  typed,
];

/** A person goes on after a failure. A script stops there, since its later lines assume that the earlier ones worked. */
export async function prompt(tools: BrowserTool[], stop: AbortSignal): Promise<void> {
  const byPerson = !!process.stdin.isTTY;
  const lines = createInterface({
    input: process.stdin,
    output: byPerson ? process.stdout : undefined,
    completer,
    signal: stop,
  });
  let running: AbortController | undefined;
  let isOpen = true;
  lines
    .on('SIGINT', (): void => (running ? running.abort() : lines.close()))
    .on('close', (): void => void (isOpen = false));

  if (byPerson) print('\nType a command, such as click e3, read or help.');
  lines.prompt();
  try {
    for await (const typed of lines) {
      const line = typed.trim();
      if (/^(quit|exit|q)$/i.test(line)) return;
      running = new AbortController();
      try {
        if (line && !line.startsWith('#')) print(await obey(line, tools, running.signal));
      } catch (thrown) {
        if (!byPerson || stop.aborted) throw thrown;
        warnOf(thrown);
      }
      running = undefined;
      if (isOpen) lines.prompt();
    }
    if (byPerson) print('');
  } finally {
    lines.close();
  }
}
