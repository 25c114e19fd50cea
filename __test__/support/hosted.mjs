// A Browser on a window of the stand-in for Electron.

import { join } from 'node:path';
import { configureElectronNetwork } from '@intentic/browser/electron';
import { openWindow } from './electron/index.mjs';
import { QUIET, scratch } from './harness.mjs';

configureElectronNetwork();

/** A window that shows about:blank, unless it is to stay `unloaded`. */
export async function standInWindow({ zoom, args = QUIET, unloaded } = {}) {
  const window = await openWindow({ profile: join(scratch(), 'profile'), args, zoom });
  if (!unloaded) await window.contents.loadURL('about:blank');
  return window;
}
