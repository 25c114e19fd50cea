// The real Chromium behind a stand-in window, over its debugging pipe.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTask } from 'node:timers/promises';
import { browserCandidates } from '@intentic/browser';

/** Emits `event` with (method, params, sessionId). */
export class Chromium extends EventEmitter {
  #lastId = 0;
  /** @type {Map<number, { resolve: (result: any) => void, reject: (error: Error) => void }>} */
  #pending = new Map();
  #child;

  /** @param {{ profile: string, args: string[], zoom: number }} options */
  constructor({ profile, args, zoom }) {
    super();
    mkdirSync(join(profile, 'Default'), { recursive: true });
    // Real page zoom, as a level: each one is a factor of 1.2.
    writeFileSync(
      join(profile, 'Default/Preferences'),
      JSON.stringify({ partition: { default_zoom_level: { x: Math.log(zoom) / Math.log(1.2) } } }),
    );
    const binary =
      process.env.INTENTIC_BROWSER_PATH || browserCandidates(process.platform).find((path) => existsSync(path));
    const flags = [
      '--headless',
      '--remote-debugging-pipe',
      '--no-first-run',
      '--window-size=1280,900',
      '--password-store=basic',
      '--use-mock-keychain',
      `--user-data-dir=${profile}`,
    ];
    this.#child = spawn(
      String(binary),
      [...flags, ...args, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), 'about:blank'],
      { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] },
    );
    this.exited = once(this.#child, 'exit');
    this.#child.stdio[3]?.on('error', () => {});
    this.#read().catch(() => {});
  }

  async #read() {
    let rest = '';
    for await (const chunk of /** @type {import('node:stream').Readable} */ (this.#child.stdio[4]).setEncoding(
      'utf8',
    )) {
      const messages = chunk.split('\0');
      messages[0] = rest + messages[0];
      rest = messages.pop();
      for (const text of messages) {
        const { id, result, error, method, params, sessionId } = JSON.parse(text);
        if (method) this.emit('event', method, params, sessionId);
        else if (error) this.#pending.get(id)?.reject(new Error(error.message));
        else this.#pending.get(id)?.resolve(result);
        // Electron gives each message a task of its own.
        if (this.#pending.delete(id)) await nextTask();
      }
    }
  }

  /** @param {string} method @param {object} [params] @param {string} [sessionId] @returns {Promise<any>} */
  send(method, params = {}, sessionId) {
    const id = ++this.#lastId;
    /** @type {import('node:stream').Writable} */ (this.#child.stdio[3]).write(
      `${JSON.stringify({ id, method, params, sessionId })}\0`,
    );
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  /** @param {string} wanted @returns {Promise<any>} */
  next(wanted) {
    return new Promise((resolve) => {
      const listener = (/** @type {string} */ method, /** @type {unknown} */ params) =>
        method === wanted && resolve(this.off('event', listener) && params);
      this.on('event', listener);
    });
  }

  async quit() {
    this.send('Browser.close').catch(() => {});
    await this.exited;
  }
}
