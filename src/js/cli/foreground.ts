// The programs that hold a browser for as long as they run: a visit, `mcp`, `panel`, `signin` and `doctor`.

import { once } from 'node:events';
import type { Browser } from '../../../index.js';
import { perform } from '../bridge';
import { browser } from '../browser';
import { browserTools } from '../tools';
import { Driver } from './driver';
import { browserOptions } from './flags';
import { leave, stopSignal } from './lifetime';
import type { Invocation } from './line';
import { FAILED, print, warn, wordsFor } from './terminal';
import { vaultIfWanted } from './vault';

const { version } = require('../../package.json') as { version: string };

async function drive({ program, url, flags }: Invocation, web: Browser, stop: AbortSignal): Promise<void> {
  const panel =
    flags.panel || program === 'panel'
      ? await (require('../panel') as typeof import('../panel')).startPanel(web)
      : undefined;
  try {
    if (panel && flags.panel) warn(`Panel: ${panel.url}`);
    if (program === 'mcp') {
      const tools = browserTools(web, { evaluate: flags['allow-evaluate'], source: 'mcp' });
      return await (require('../mcp') as typeof import('../mcp')).serveMcp(tools, version, stop);
    }
    const driver = new Driver(web, flags);
    const page = await driver.carryOut({ command: 'open', input: { url } }, { signal: stop });
    if (panel && program === 'panel') {
      print(panel.url);
      warn('Open that address in your own browser. Ctrl+C stops the panel.');
      if (!stop.aborted) await once(stop, 'abort');
    } else {
      print(page);
      if (flags.prompt || (process.stdin.isTTY && process.stdout.isTTY))
        await (require('./prompt') as typeof import('./prompt')).prompt(driver, stop);
    }
  } finally {
    await panel?.close();
    await leave(web, browserOptions(flags), program === 'mcp' ? 'mcp' : 'cli');
  }
}

/** Throws only what is wrong before the browser is used. */
export async function runInForeground(invocation: Invocation): Promise<void> {
  const { program, url, flags } = invocation;
  const options = browserOptions(flags);
  if (program === 'signin') {
    warn('Sign in, then close the browser. The agent will find you signed in.');
    return perform('signIn', url, options);
  }
  const signal = stopSignal();
  const web = browser({ ...options, signal, vault: vaultIfWanted(flags) });
  try {
    if (program === 'doctor')
      await (require('./doctor') as typeof import('./doctor')).doctor({ ...options, signal }, version);
    else await drive(invocation, web, signal);
  } catch (thrown) {
    if (signal.aborted) return;
    warn(wordsFor(thrown));
    process.exitCode = FAILED;
  }
}
