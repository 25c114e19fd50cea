#!/usr/bin/env node
// The `intentic-browser` command. Each part is loaded when it runs, so a session's command loads neither the addon nor the tools.

import { readCommandLine, type Invocation } from './cli/line';
import { send, sendIfRunning } from './cli/session/client';
import { FAILED, MISUSED, print, replyTo, show, warn } from './cli/terminal';
import { BrowserError } from './errors';

const help = (): string => (require('./cli/help') as typeof import('./cli/help')).HELP;

async function run(invocation: Invocation): Promise<void> {
  switch (invocation.program) {
    case 'help':
      return print(help());
    case 'version':
      return print((require('../package.json') as { version: string }).version);
    case 'skill':
      return print((require('./cli/skill') as typeof import('./cli/skill')).skill(invocation.words));
    case 'vault':
      return print(
        await (require('./cli/vault') as typeof import('./cli/vault')).vault(invocation.words, invocation.flags),
      );
    case 'session':
      return show(await send(invocation));
    case 'sessions':
      return print(await (require('./cli/session/list') as typeof import('./cli/session/list')).list(invocation.flags));
  }
  const reply = invocation.program === 'panel' ? await sendIfRunning(invocation) : undefined;
  if (reply) return show(reply);
  return (require('./cli/foreground') as typeof import('./cli/foreground')).runInForeground(invocation);
}

async function main(args: string[]): Promise<void> {
  try {
    await run(readCommandLine(args));
  } catch (thrown) {
    const isMisuse = thrown instanceof BrowserError && thrown.code === 'INVALID_ARGUMENT';
    show(replyTo({ said: [], thrown, status: isMisuse ? MISUSED : FAILED }, args.includes('--json')));
  }
}

// A reader that has seen enough, as `head` has, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException): void => {
  if (error.code !== 'EPIPE') process.exitCode = FAILED;
});

if (process.argv.length > 2) {
  void main(process.argv.slice(2));
} else {
  warn(help());
  process.exitCode = MISUSED;
}
