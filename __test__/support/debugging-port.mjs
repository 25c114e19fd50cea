// Reaches a test's browser from outside the library, as a person or an accident would.

import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { once } from 'node:events';
import WebSocket from 'ws';

/** The `args` that give a headless browser a port. */
export const WITH_PORT = ['--remote-debugging-port=0'];

export function endpointOf(profileDir) {
  const [port, path] = readFileSync(join(profileDir, 'DevToolsActivePort'), 'utf8').split('\n');
  return { port: Number(port), path };
}

/** The path of the owner's socket, if the browser is driven over its pipe. */
export function socketOf(profileDir) {
  const { target } = JSON.parse(readFileSync(join(profileDir, 'intentic-browser.json'), 'utf8'));
  return target.endsWith('.sock') ? join(profileDir, target) : undefined;
}

async function dial(profileDir, hear) {
  if (!socketOf(profileDir)) {
    const { port, path } = endpointOf(profileDir);
    const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`).on('message', hear);
    await once(socket, 'open');
    return { socket, send: (text) => socket.send(text), close: () => socket.close() };
  }
  let rest = '';
  const socket = connect(socketOf(profileDir)).setEncoding('utf8');
  socket.on('data', (text) => {
    const messages = (rest + text).split('\0');
    rest = messages.pop();
    messages.forEach(hear);
  });
  await once(socket, 'connect');
  return { socket, send: (text) => socket.write(`${text}\0`), close: () => socket.end() };
}

/** Sends one command to the browser, or to the tab `tabId`. Resolves when it answers or hangs up. */
export async function command(profileDir, method, params, tabId) {
  let answer;
  const { socket, send, close } = await dial(profileDir, (text) => {
    const { id, result } = JSON.parse(text);
    if (id) answer(result);
  });
  socket.on('close', () => answer());
  const ask = (message) => new Promise((resolve) => ((answer = resolve), send(JSON.stringify({ id: 1, ...message }))));
  const tab = tabId && (await ask({ method: 'Target.attachToTarget', params: { targetId: tabId, flatten: true } }));
  const result = await ask({ method, params, sessionId: tab?.sessionId });
  close();
  return result;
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
