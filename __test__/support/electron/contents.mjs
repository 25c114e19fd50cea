// Electron's WebContents: the application's own view, and a guest that a real Chromium tab stands behind.

import { EventEmitter } from 'node:events';
import { Debugger } from './debugger.mjs';

/** A WebContents as far as sessions and focus go. @implements {Pick<Electron.WebContents, 'isDestroyed' | 'focus'>} */
export class View extends EventEmitter {
  /** @type {Set<View>} */
  static all = new Set();
  /** @type {View | null} */
  static focused = null;

  /** @param {import('./session.mjs').Session} session */
  constructor(session) {
    super();
    this.session = session;
    View.all.add(this);
  }

  isDestroyed() {
    return !View.all.has(this);
  }

  focus() {
    View.focused = this;
  }

  destroy() {
    View.all.delete(this);
    if (View.focused === this) View.focused = null;
    this.emit('destroyed');
  }
}

/**
 * @implements {Pick<Electron.WebContents, 'loadURL' | 'getURL' | 'getZoomFactor' | 'getBackgroundThrottling' | 'setBackgroundThrottling'
 *   | 'getWebRTCIPHandlingPolicy' | 'setWebRTCIPHandlingPolicy' | 'sendInputEvent' | 'printToPDF' | 'executeJavaScript'>}
 */
export class WebContents extends View {
  hidden = false;
  /** The messages of the native dialogs that are up. @type {string[]} */
  nativeBoxes = [];
  #url = '';
  #throttled = true;
  #webRtcPolicy = 'default';
  #zoom;

  /**
   * @param {import('./session.mjs').Session} session
   * @param {{ chromium: import('./chromium.mjs').Chromium, targetId: string, sessionId: string, zoom: number }} backing
   */
  constructor(session, { chromium, targetId, sessionId, zoom }) {
    super(session);
    this.chromium = chromium;
    this.targetId = targetId;
    this.#zoom = zoom;
    /** Reaches the page past the debugger, as Electron itself and a person do. @param {string} method @param {object} [params] */
    this.native = (method, params) => chromium.send(method, params, sessionId);
    this.debugger = new Debugger(this);
    this.on('-cancel-dialogs', () => this.nativeBoxes.splice(0));
  }

  #requireAlive() {
    if (this.isDestroyed()) throw new TypeError('Object has been destroyed');
  }

  /** @param {string} url */
  async loadURL(url) {
    const { errorText } = await this.native('Page.navigate', { url });
    if (errorText) throw new Error(`${errorText} loading '${url}'`);
    this.#url = url;
  }

  /** The last address that `loadURL` was given. */
  getURL() {
    this.#requireAlive();
    return this.#url;
  }

  /** @param {string} code */
  async executeJavaScript(code) {
    return (await this.native('Runtime.evaluate', { expression: code, awaitPromise: true, returnByValue: true })).result
      .value;
  }

  getZoomFactor() {
    this.#requireAlive();
    return this.#zoom;
  }

  getBackgroundThrottling() {
    this.#requireAlive();
    return this.#throttled;
  }

  /** @param {boolean} allowed */
  setBackgroundThrottling(allowed) {
    this.#requireAlive();
    this.#throttled = allowed;
  }

  getWebRTCIPHandlingPolicy() {
    return this.#webRtcPolicy;
  }

  /** @param {Parameters<Electron.WebContents['setWebRTCIPHandlingPolicy']>[0]} policy */
  setWebRTCIPHandlingPolicy(policy) {
    this.#webRtcPolicy = policy;
  }

  /** Counts in the view's pixels, not the page's. @param {Parameters<Electron.WebContents['sendInputEvent']>[0]} event */
  sendInputEvent(event) {
    if (event.type !== 'mouseMove') throw new Error(`The stand-in has no ${event.type}`);
    const held = event.modifiers?.includes('leftbuttondown') ? { button: 'left', buttons: 1 } : {};
    this.native('Input.dispatchMouseEvent', {
      type: 'mouseMoved',
      x: event.x / this.#zoom,
      y: event.y / this.#zoom,
      ...held,
    }).catch(() => {});
  }

  /** @returns {Promise<Pick<Electron.NativeImage, 'toPNG'>>} */
  async capturePage() {
    const { data } = await this.native('Page.captureScreenshot');
    this.emit('-draw');
    return { toPNG: () => Buffer.from(data, 'base64') };
  }

  /** @param {Electron.PrintToPDFOptions} options */
  async printToPDF({ pageSize, margins = {}, ...options }) {
    if (typeof pageSize !== 'object') throw new Error('The stand-in has no named page sizes');
    /** @type {(keyof Electron.PrintToPDFOptions)[]} */
    const known = [
      'landscape',
      'displayHeaderFooter',
      'printBackground',
      'scale',
      'pageRanges',
      'headerTemplate',
      'footerTemplate',
      'preferCSSPageSize',
      'generateTaggedPDF',
      'generateDocumentOutline',
    ];
    const { data } = await this.native('Page.printToPDF', {
      ...Object.fromEntries(known.map((name) => [name, /** @type {Electron.PrintToPDFOptions} */ (options)[name]])),
      paperWidth: pageSize.width,
      paperHeight: pageSize.height,
      marginTop: margins.top,
      marginRight: margins.right,
      marginBottom: margins.bottom,
      marginLeft: margins.left,
    });
    return Buffer.from(data, 'base64');
  }
}
