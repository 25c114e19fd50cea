// Reaches a test's browser from outside the library, as a person or an accident would.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import WebSocket from 'ws';

export function endpointOf(profileDir) {
  const [port, path] = readFileSync(join(profileDir, 'DevToolsActivePort'), 'utf8').split('\n');
  return { port: Number(port), path };
}

/** Sends one command to the browser, or to the tab `tabId`. Resolves when it answers or hangs up. */
export async function command(profileDir, method, params, tabId) {
  const { port, path } = endpointOf(profileDir);
  const socket = new WebSocket(`ws://127.0.0.1:${port}${tabId ? `/devtools/page/${tabId}` : path}`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method, params }));
  const [reply] = await Promise.race([once(socket, 'message'), once(socket, 'close').then(() => ['{}'])]);
  socket.close();
  return JSON.parse(reply).result;
}

/** The ids of the browser's processes of one type, such as `browser` or `renderer`. */
export async function processIds(profileDir, type) {
  return (await command(profileDir, 'SystemInfo.getProcessInfo')).processInfo
    .filter((each) => each.type === type)
    .map(({ id }) => id);
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // An orphan that has exited stays in the table where nothing reaps it.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
