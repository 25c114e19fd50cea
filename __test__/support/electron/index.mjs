// A stand-in for Electron's main process. Importing it makes `require('electron')` give the stand-in.

import { createRequire } from 'node:module';
import { Chromium } from './chromium.mjs';
import { View, WebContents } from './contents.mjs';
import { Session } from './session.mjs';

export { Session, View };

/** The switches that the application asked for. @type {string[]} */
export const switches = [];
let ready = false;

/** @type {Pick<Electron.App, 'isReady'> & { commandLine: Pick<Electron.CommandLine, 'appendSwitch'> }} */
const app = {
  isReady: () => ready,
  commandLine: { appendSwitch: (name, value) => void switches.push(value ? `--${name}=${value}` : `--${name}`) },
};
/** @satisfies {Partial<Record<keyof typeof Electron.WebContents, unknown>>} */
const webContents = { getAllWebContents: () => [...View.all], getFocusedWebContents: () => View.focused };
export const electron = { app, webContents, session: { defaultSession: new Session() } };

const require = createRequire(import.meta.url);
require.cache[require.resolve('electron')] = /** @type {NodeJS.Module} */ ({ loaded: true, exports: electron });
Object.defineProperty(process.versions, 'electron', {
  value: require('electron/package.json').version,
  configurable: true,
});

/**
 * Makes the app ready, and opens a window with a session of its own.
 * @param {{ profile: string, args: string[], zoom?: number }} options
 */
export async function openWindow({ profile, args, zoom = 1 }) {
  ready = true;
  const session = new Session();
  const proxy = [
    `--proxy-server=socks5://127.0.0.1:${await session.listen()}`,
    '--proxy-bypass-list=<-loopback>',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  const chromium = new Chromium({ profile, zoom, args: [...args, ...switches, ...proxy] });
  const created = chromium.next('Target.targetCreated');
  await chromium.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
  const { targetId } = (await created).targetInfo;
  const { sessionId } = await chromium.send('Target.attachToTarget', { targetId, flatten: true });
  const contents = new WebContents(session, { chromium, targetId, sessionId, zoom });

  await chromium.send('Browser.setDownloadBehavior', {
    behavior: 'allowAndName',
    downloadPath: profile,
    eventsEnabled: true,
  });
  chromium.on('event', (method, params) => {
    if (method !== 'Browser.downloadWillBegin') return;
    const event = new Event('will-download', { cancelable: true });
    /** @type {Pick<Electron.DownloadItem, 'getFilename'>} */
    const item = { getFilename: () => params.suggestedFilename };
    session.emit('will-download', event, item, contents);
    if (event.defaultPrevented) chromium.send('Browser.cancelDownload', { guid: params.guid }).catch(() => {});
    else session.downloaded.push(params.suggestedFilename);
  });

  async function close() {
    if (contents.isDestroyed()) return;
    contents.destroy();
    await chromium.quit();
    session.close();
  }
  return { contents, close };
}
