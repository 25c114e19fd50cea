// Makes and removes a session's socket, under a lock, so that two first commands start one session.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { join } from 'node:path';
import { addon } from '../../addon';
import { atSocket, FOLDER, ON_WINDOWS, reach, socketFile } from './socket';

/** Unless the session is running, removes what a crash left of its socket and runs `work`. Says whether it did. */
export async function ifVacant(name: string, work?: () => Promise<unknown>): Promise<boolean> {
  mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
  chmodSync(FOLDER, 0o700);
  const lock = new (addon().FileLock)(join(FOLDER, '.lock'));
  try {
    if ((await reach(name))?.destroy()) return false;
    rmSync(socketFile(name), { force: true });
    await work?.();
    return true;
  } finally {
    lock.release();
  }
}

export async function listen(name: string, server: Server): Promise<void> {
  if (ON_WINDOWS) writeFileSync(socketFile(name), `\\\\.\\pipe\\intentic-browser-${randomUUID()}`);
  atSocket(name, (path: string): Server => server.listen(path));
  await once(server, 'listening');
  chmodSync(socketFile(name), 0o600);
}

export function stopListening(name: string, server: Server): void {
  if (ON_WINDOWS) rmSync(socketFile(name), { force: true });
  // Closing removes the socket, by the relative path that it was made with.
  process.chdir(FOLDER);
  server.close();
}
