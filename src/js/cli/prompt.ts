// Reads commands from stdin, one a line, and prints what the tools answer.

import { createInterface } from 'node:readline';
import { COMMANDS } from './commands';
import type { Driver } from './driver';
import { COMMAND_HELP } from './help';
import { readOrder } from './orders';
import { print, warn, wordsFor } from './terminal';
import { fromPrompt } from './words';

const completer = (typed: string): [string[], string] => [
  [...Object.keys(COMMANDS), 'help', 'quit'].filter((name: string): boolean => name.startsWith(typed)),
  typed,
];

/** A person goes on after a failure. A script stops there, since its later lines assume that the earlier ones worked. */
export async function prompt(driver: Driver, stop: AbortSignal): Promise<void> {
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
      running = new AbortController();
      try {
        if (/^(help|\?)$/i.test(line)) {
          print(COMMAND_HELP);
        } else if (line && !line.startsWith('#')) {
          const order = readOrder(fromPrompt(line));
          if (order.command === 'close') return;
          print(await driver.carryOut(order, { signal: running.signal }));
        }
      } catch (thrown) {
        if (!byPerson || stop.aborted) throw thrown;
        warn(wordsFor(thrown));
      }
      running = undefined;
      if (isOpen) lines.prompt();
    }
    if (byPerson) print('');
  } finally {
    lines.close();
  }
}
