// A browser that somebody else started, with Chromium's own defaults, and a line to it that is not the library's.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { browserCandidates } from '@intentic/browser';
import { WebSocket } from 'ws';
import { QUIET, scratch } from './harness.mjs';

export const browserPath = () =>
  process.env.INTENTIC_BROWSER_PATH || browserCandidates(process.platform).find((path) => existsSync(path));
export const OUTSIDE_FLAGS = [
  '--headless',
  '--no-first-run',
  '--use-mock-keychain',
  '--password-store=basic',
  ...QUIET,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

/** The first group of `pattern` in the first line of `stream` that has it. */
export function announced(stream, pattern) {
  return new Promise((resolve, reject) => {
    createInterface(stream)
      .on('line', (line) => pattern.test(line) && resolve(pattern.exec(line)[1]))
      .on('close', () => reject(new Error(`it ended without saying ${pattern}`)));
  });
}

export async function startOutsideBrowser() {
  const child = spawn(
    browserPath(),
    [...OUTSIDE_FLAGS, '--remote-debugging-port=0', `--user-data-dir=${scratch()}`, 'about:blank'],
    { stdio: ['ignore', 'ignore', 'pipe'] },
  );
  const exited = once(child, 'exit');
  const socketUrl = await announced(child.stderr, /listening on (ws:\S+)/);
  const socket = new WebSocket(socketUrl).on('error', () => {});
  await once(socket, 'open');

  const waiting = new Map();
  let lastId = 0;
  socket.on('message', (text) => {
    const { id, result, error } = JSON.parse(text);
    waiting.get(id)?.(error ? Promise.reject(new Error(error.message)) : result);
  });
  const send = (method, params, sessionId) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      socket.send(JSON.stringify({ id: lastId, method, params, sessionId }));
    });

  return {
    url: `http://${new URL(socketUrl).host}`,
    socketUrl,
    send,
    pages: async () => (await send('Target.getTargets')).targetInfos.filter(({ type }) => type === 'page'),
    /** Opens a tab as the browser's owner would. `send` then goes to that tab. */
    async open(url) {
      const { targetId } = await send('Target.createTarget', { url });
      const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
      return { id: targetId, send: (method, params) => send(method, params, sessionId) };
    },
    async stop() {
      send('Browser.close').catch(() => {});
      await exited;
    },
  };
}
