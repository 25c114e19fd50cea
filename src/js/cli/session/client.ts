// Hands a command line to its session, and starts that session if it is not running.

import { rmSync } from 'node:fs';
import { BrowserError } from '../../errors';
import type { Invocation } from '../line';
import type { Order } from '../orders';
import { misuse, replyTo, type Reply } from '../terminal';
import type { Start } from './process';
import { ask, rulesFile, socketFile, type Request } from './socket';

const { version } = require('../../../package.json') as { version: string };
/** The session that a start finds may be one that is ending. */
const MOST_STARTS = 3;
const NEED_NO_PAGE = ['open', 'newtab', 'replay'];

const lost = (): BrowserError =>
  new BrowserError('The session ended during the command.', 'It may have taken effect, so open the page and look.', {
    code: 'DISCONNECTED',
    effectMayHaveCommitted: true,
  });

function nameOf({ flags }: Invocation): string {
  const name = flags.session ?? (process.env.INTENTIC_BROWSER_SESSION || 'default');
  if (!/^\w[\w.-]{0,63}$/.test(name)) throw misuse("A session's name is up to 64 letters, digits, dots and dashes.");
  return name;
}

const requestOf = ({ program, flags, orders }: Invocation): Request => ({
  version,
  flags,
  orders,
  asks: program === 'panel' ? 'panel' : undefined,
});

/** Resolves to why it could not start, or to nothing. The flags are not its arguments, which other users could read. */
function start(message: Start): Promise<Reply | undefined> {
  const { fork } = require('node:child_process') as typeof import('node:child_process');
  const options = { detached: true, windowsHide: true, stdio: 'ignore', execArgv: [] as string[] } as const;
  const child = fork(require.resolve('./process'), [], options);
  child.send(message);
  child.unref();
  return new Promise((started: (refusal?: Reply) => void, failed: (error: Error) => void): void => {
    child.on('error', failed).on('disconnect', (): void => started());
    child.on('message', (refusal: Reply): void => started(refusal));
  });
}

export async function send(invocation: Invocation): Promise<Reply> {
  const { flags, orders } = invocation;
  const name = nameOf(invocation);
  const commands = orders.map(({ command }: Order): string => command);
  for (let starts = 0; ; starts++) {
    const reply = await ask(name, requestOf(invocation));
    if (reply === 'lost') throw lost();
    if (reply !== 'untaken') {
      if (!starts || flags.json || !commands.length || NEED_NO_PAGE.includes(commands[0])) return reply;
      return { ...reply, stderr: `No session was running, so this is a new one. ${reply.stderr}`.trimEnd() };
    }
    if (commands[0] === 'close') {
      for (const left of [rulesFile(name), socketFile(name)]) rmSync(left, { force: true });
      return replyTo({ said: ['No session is running.'] }, flags.json);
    }
    if (starts === MOST_STARTS)
      throw new BrowserError('The session did not start.', 'Run intentic-browser doctor.', { code: 'LAUNCH_FAILED' });
    const refusal = await start({ name, flags });
    if (refusal) return refusal;
  }
}

/** A session that is named is started, though. */
export async function sendIfRunning(invocation: Invocation): Promise<Reply | undefined> {
  if (invocation.flags.session) return send(invocation);
  const reply = await ask(nameOf(invocation), requestOf(invocation));
  return typeof reply === 'string' ? undefined : reply;
}
