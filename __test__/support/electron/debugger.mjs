// Electron's webContents.debugger, with its quirks, on a page-level session of real Chromium.

import { EventEmitter } from 'node:events';

/** @typedef {{ ready: Promise<string>, root?: string, children: Set<string> }} Link */

const never = () => new Promise(() => {});

/** Emits `command` with (method, params) for tests. @implements {Pick<Electron.Debugger, 'attach' | 'detach' | 'isAttached' | 'sendCommand'>} */
export class Debugger extends EventEmitter {
  #contents;
  /** @type {Link | undefined} */
  #link;

  /** @param {import('./contents.mjs').WebContents} contents */
  constructor(contents) {
    super();
    this.#contents = contents;
    contents.chromium.on('event', (method, params, sessionId) => {
      const link = this.#link;
      if (!sessionId || !link || (sessionId !== link.root && !link.children.has(sessionId))) return;
      if (method === 'Target.attachedToTarget') link.children.add(params.sessionId);
      this.emit('message', {}, method, params, sessionId === link.root ? '' : sessionId);
      if (method === 'Page.javascriptDialogOpening') this.#showDialog(params, sessionId);
    });
  }

  /** Electron decides about leaving at once. For the rest it puts up a box, which no answer by the debugger takes down.
   * @param {{ type: string, message: string }} dialog @param {string} sessionId */
  #showDialog({ type, message }, sessionId) {
    if (type !== 'beforeunload') return void this.#contents.nativeBoxes.push(message);
    const event = new Event('will-prevent-unload', { cancelable: true });
    this.#contents.emit('will-prevent-unload', event);
    this.#contents.chromium
      .send('Page.handleJavaScriptDialog', { accept: event.defaultPrevented }, sessionId)
      .catch(() => {});
  }

  attach() {
    if (this.#link) throw new TypeError('Debugger is already attached to the target');
    const { chromium, targetId } = this.#contents;
    /** @type {Link} */
    const link = {
      ready: chromium
        .send('Target.attachToTarget', { targetId, flatten: true })
        .then(({ sessionId }) => (link.root = sessionId)),
      children: new Set(),
    };
    this.#link = link;
  }

  isAttached() {
    return !!this.#link;
  }

  detach() {
    if (!this.#link) return;
    this.#link.ready
      .then((sessionId) => this.#contents.chromium.send('Target.detachFromTarget', { sessionId }))
      .catch(() => {});
    this.#link = undefined;
    this.emit('detach', {}, 'target closed');
  }

  /** Errors have a message and no code. @param {string} method @param {any} [params] @param {string} [sessionId] */
  async sendCommand(method, params = {}, sessionId) {
    const [link, contents] = [this.#link, this.#contents];
    if (!link) throw new Error('No target available');
    if (sessionId === '') throw new Error('Empty session id is not allowed');
    if (method === 'Page.printToPDF') throw new Error("'Page.printToPDF' wasn't found");
    this.emit('command', method, params);
    const root = await link.ready;
    // The worst that a hidden view does: it loses a move, and draws only while it is being captured.
    const unacknowledged = contents.hidden && params.type === 'mouseMoved';
    if (unacknowledged && !sessionId) return never();
    if (contents.hidden && method === 'Page.captureScreenshot')
      await new Promise((drawn) => contents.once('-draw', drawn));
    const reply = contents.chromium.send(method, params, sessionId ?? root);
    await reply.catch(() => {});
    // What was pending at a detach stays so.
    return this.#link === link && !unacknowledged ? reply : never();
  }
}
