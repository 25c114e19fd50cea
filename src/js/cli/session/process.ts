// A session's background process: it serves the socket until it is closed, idle, signalled or out of date.

import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { BrowserError } from '../../errors';
import { numberOf, type Flags } from '../flags';
import { stopSignal } from '../lifetime';
import { FAILED, MISUSED, replyTo, type Reply } from '../terminal';
import { checkRules, keepRules } from './agreement';
import { ifVacant, listen, stopListening } from './claim';
import { Session } from './session';
import { rulesFile, type Request } from './socket';

/** What the first command sends. It is told why the start failed, or only let go of. */
export interface Start {
  name: string;
  flags: Flags;
}

const { version } = require('../../../package.json') as { version: string };
const IDLE_MINUTES = 30;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

function requestOn(socket: Socket): Promise<Request> {
  let line = '';
  return new Promise<string>((heard: (line: string) => void): void => {
    socket.setEncoding('utf8').on('data', (text: string): void => {
      line += text;
      if (text.endsWith('\n')) heard(line);
    });
  }).then(JSON.parse);
}

async function serve({ name, flags }: Start): Promise<void> {
  const session = new Session(name, flags);
  const idleMs = Math.min((numberOf(flags, 'idle-minutes') ?? IDLE_MINUTES) * 60_000, LONGEST_TIMER_MS);
  const server = createServer();
  let started: Promise<void> | undefined;
  let ending: Promise<void> | undefined;
  let idle: NodeJS.Timeout | undefined;
  const answering = new Set<Promise<unknown>>();

  /** The socket goes last, so that the next session finds the profile free. */
  const letGo = (): Promise<void> =>
    (ending ??= session
      .end()
      .catch((): void => {})
      .then((): void => stopListening(name, server)));

  /** A request that was not taken on is made again, of the next session. */
  async function end(): Promise<never> {
    await letGo();
    await Promise.all(answering);
    process.exit();
  }

  async function answer(socket: Socket, request: Request): Promise<void> {
    const abandoned = new AbortController();
    const closed = new Promise<void>((done: () => void): Socket => socket.on('close', done));
    void closed.then((): void => abandoned.abort());
    socket.write('\n');
    const reply = await session
      .answer(request, abandoned.signal)
      .catch((thrown: unknown): Reply => replyTo({ said: [], thrown }, request.flags?.json));
    if (session.isClosed) {
      rmSync(rulesFile(name), { force: true });
      await letGo();
    }
    await new Promise<void>((sent: () => void): Socket => socket.end(`${JSON.stringify(reply)}\n`, sent));
  }

  async function attend(socket: Socket): Promise<void> {
    const request = await requestOn(socket);
    await started;
    if (ending || (request.version ?? version) !== version) return end();
    const answered = answer(socket, request);
    answering.add(answered);
    await answered.finally((): boolean => answering.delete(answered));
    if (session.isClosed) return end();
    if (request.asks !== 'summary') idle?.refresh();
  }

  server.on('connection', (socket: Socket): void => {
    socket.on('error', (): Socket => socket.destroy());
    attend(socket).catch((): Socket => socket.destroy());
  });
  const isOurs = await ifVacant(name, async (): Promise<void> => {
    checkRules(name, flags);
    await listen(name, server);
    started = session.start();
  });
  if (!isOurs) return;
  try {
    await started;
  } catch (failure) {
    await letGo();
    throw failure;
  }
  keepRules(name, flags);
  stopSignal().addEventListener('abort', end);
  idle = setTimeout((): unknown => (answering.size || session.isWatched ? idle!.refresh() : end()), idleMs);
}

void once(process, 'message').then(async ([start]: Start[]): Promise<void> => {
  try {
    await serve(start);
    if (process.connected) process.disconnect();
  } catch (thrown) {
    const status = thrown instanceof BrowserError && thrown.code === 'INVALID_ARGUMENT' ? MISUSED : FAILED;
    process.send!(replyTo({ said: [], thrown, status }, start.flags.json), (): never => process.exit(status));
  }
});
