#!/usr/bin/env node
// The `intentic-browser` command. What only one subcommand needs is loaded when it runs.

import { once } from 'node:events';
import { constants } from 'node:os';
import type { Browser, BrowserOptions, Diagnosis } from '../../index.js';
import { compute, perform } from './bridge';
import { browser } from './browser';
import { HELP, readCommandLine, type Invocation } from './cli/flags';
import { print, warn, warnOf } from './cli/terminal';
import { BrowserError } from './errors';
import { browserTools, type BrowserTool } from './tools';

const FAILED = 1;
const MISUSED = 2;

const { version } = require('../package.json') as { version: string };

/** Aborted by the first signal to end, so that the browser can save its profile. The same signal again kills. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(name, (): void => {
      process.exitCode = 128 + constants.signals[name];
      stop.abort();
    });
  }
  return stop.signal;
}

/** A window that we started stays for the person. Of an attached browser, only our own tabs are closed. */
function leave(web: Browser, options: BrowserOptions, source: string): Promise<void> {
  const closes =
    options.cdpUrl !== undefined || (options.headless ?? compute<Diagnosis>('diagnose', null, options).headless);
  return closes ? web.close({ source }) : web.disconnect({ source });
}

async function drive({ command, url, flags, options }: Invocation, web: Browser, stop: AbortSignal): Promise<void> {
  const source = command === 'mcp' ? 'mcp' : 'cli';
  const tools = browserTools(web, { evaluate: flags['allow-evaluate'], source });
  const open = (): Promise<string> =>
    tools.find(({ name }: BrowserTool): boolean => name === 'browser_open')!.run({ url });
  const panel =
    flags.panel || command === 'panel'
      ? await (require('./panel') as typeof import('./panel')).startPanel(web)
      : undefined;
  try {
    if (panel && flags.panel) warn(`Panel: ${panel.url}`);
    if (command === 'mcp') {
      await (require('./mcp') as typeof import('./mcp')).serveMcp(tools, version, stop);
    } else if (panel && command === 'panel') {
      await open();
      print(panel.url);
      warn('Open that address in your own browser. Ctrl+C stops the panel.');
      if (!stop.aborted) await once(stop, 'abort');
    } else {
      print(await open());
      if (flags.prompt || (process.stdin.isTTY && process.stdout.isTTY))
        await (require('./cli/prompt') as typeof import('./cli/prompt')).prompt(tools, stop);
    }
  } finally {
    await panel?.close();
    await leave(web, options, source);
  }
}

async function main(args: string[]): Promise<void> {
  let stop: AbortSignal | undefined;
  let isUnderWay = false;
  try {
    const invocation = readCommandLine(args);
    const { command, url, flags, options } = invocation;
    if (flags.help || flags.version) return print(flags.help ? HELP : version);
    if (command === 'signin') {
      warn('Sign in, then close the browser. The agent will find you signed in.');
      return await perform('signIn', url, options);
    }
    const signal = (stop = stopSignal());
    if (command === 'doctor')
      return await (require('./cli/doctor') as typeof import('./cli/doctor')).doctor({ ...options, signal }, version);
    const web = browser({ ...options, signal });
    isUnderWay = true;
    await drive(invocation, web, signal);
  } catch (thrown) {
    if (stop?.aborted) return;
    warnOf(thrown);
    process.exitCode =
      !isUnderWay && thrown instanceof BrowserError && thrown.code === 'INVALID_ARGUMENT' ? MISUSED : FAILED;
  }
}

// A reader that has seen enough, as `head` has, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException): void => {
  if (error.code !== 'EPIPE') process.exitCode = FAILED;
});

if (process.argv.length > 2) {
  void main(process.argv.slice(2));
} else {
  warn(HELP);
  process.exitCode = MISUSED;
}
