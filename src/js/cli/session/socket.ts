// Where a session listens, and what is said there: one line of JSON each way, after an empty one that takes the request on.

import { readFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Flags } from '../flags';
import type { Order } from '../orders';
import type { Reply } from '../terminal';

export interface Request {
  /** Of the package. A session of another version ends, and does not take the request on. */
  version?: string;
  flags?: Flags;
  orders?: Order[];
  /** In place of orders. */
  asks?: 'summary' | 'panel';
}

/** Only its owner may enter it. */
export const FOLDER: string = join(homedir(), '.intentic', 'browser', 'sessions');
export const ON_WINDOWS: boolean = process.platform === 'win32';
export const SUFFIX = '.socket';

/** The socket. On Windows it is a file that names a pipe, since a name that could be guessed could be taken first. */
export const socketFile = (name: string): string => join(FOLDER, name + SUFFIX);

/** Has the names of a session's restricting flags, until `close`. */
export const rulesFile = (name: string): string => join(FOLDER, `${name}.rules`);

/** A socket's path holds about 100 bytes, which a home folder can use up, so `use` is given a relative one. */
export function atSocket<T>(name: string, use: (path: string) => T): T {
  if (ON_WINDOWS) return use(readFileSync(socketFile(name), 'utf8'));
  const before = process.cwd();
  process.chdir(FOLDER);
  try {
    return use(`./${name}${SUFFIX}`);
  } finally {
    process.chdir(before);
  }
}

/** Resolves to nothing if no session listens. */
export async function reach(name: string): Promise<Socket | undefined> {
  try {
    return await new Promise<Socket>((reached: (socket: Socket) => void, failed: (error: Error) => void): void => {
      const socket: Socket = atSocket(name, (path: string): Socket => connect(path, (): void => reached(socket)));
      socket.on('error', failed);
    });
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes((error as NodeJS.ErrnoException).code!)) return undefined;
    throw error;
  }
}

/** `untaken` if nothing was done, so that it is safe to ask again. `lost` if the session ended while it was at work. */
export async function ask(name: string, request: Request): Promise<Reply | 'untaken' | 'lost'> {
  const socket = await reach(name);
  if (!socket) return 'untaken';
  let heard = '';
  socket.setEncoding('utf8').on('data', (text: string): string => (heard += text));
  socket.write(`${JSON.stringify(request)}\n`);
  await new Promise<unknown>((ended: (value: unknown) => void): Socket => socket.on('close', ended));
  if (!heard) return 'untaken';
  return heard.endsWith('}\n') ? (JSON.parse(heard) as Reply) : 'lost';
}
