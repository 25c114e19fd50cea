// Who may use which Electron session, and pointing it at the guard.

import type { Session, WebContents } from 'electron';
import { BrowserError } from '../errors';

interface Lease {
  signal?: AbortSignal;
  released: Promise<void>;
}

const leases = new WeakMap<Session, Lease>();

export function electron(): typeof import('electron') {
  // Outside Electron the package of that name is an installer, which would start a download.
  const found = process.versions.electron ? (require('electron') as typeof import('electron')) : undefined;
  if (!found?.app)
    throw new BrowserError("This is not Electron's main process.", 'Use @intentic/browser/electron only there.', {
      code: 'UNSUPPORTED',
    });
  return found;
}

function requireOwnSession(contents: WebContents): void {
  if (contents.isDestroyed()) throw new Error('it has been destroyed');
  if (!contents.getURL()) throw new Error('it has never loaded a page, not even about:blank');
  const { session, webContents } = electron();
  if (contents.session === session.defaultSession)
    throw new Error('it is in the default session, which the whole application shares');
  const shares = (other: WebContents): boolean =>
    other !== contents &&
    other !== contents.devToolsWebContents &&
    !other.isDestroyed() &&
    other.session === contents.session;
  if (webContents.getAllWebContents().some(shares)) throw new Error('another WebContents shares its session');
}

/** Resolves to the function that ends the lease. */
export async function leaseSession(contents: WebContents, signal?: AbortSignal): Promise<() => void> {
  requireOwnSession(contents);
  const { session } = contents;
  const earlier = leases.get(session);
  // A lease whose signal has been aborted is only draining.
  if (earlier?.signal?.aborted) await earlier.released;
  if (leases.has(session)) throw new Error('another Browser has leased its session');
  if (contents.debugger.isAttached()) throw new Error('its debugger is in use');
  let release: () => void;
  leases.set(session, { signal, released: new Promise((released: () => void): void => void (release = released)) });
  return (): void => {
    leases.delete(session);
    release();
  };
}

/** Electron reads no switch for this, so it holds for one WebContents at a time. */
export const keepWebRtcInside = (contents: WebContents): void =>
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');

/** This is never undone: once the guard has closed, the session has no way to the network. */
export async function sendThroughGuard(contents: WebContents, port: number): Promise<void> {
  const { session } = contents;
  keepWebRtcInside(contents);
  await session.setProxy({
    mode: 'fixed_servers',
    proxyRules: `socks5://127.0.0.1:${port}`,
    proxyBypassRules: '<-loopback>',
  });
  await session.closeAllConnections();
}
