// Drives one WebContents of an Electron application. For its main process only.

import type { WebContents } from 'electron';
import type { Browser, HostTarget } from '../../index.js';
import type { Engine } from './addon';
import { invalid } from './bridge';
import { Guest, type AgentInput, type Order } from './electron/guest';
import { electron } from './electron/lease';
import { BrowserError } from './errors';
import { hook, whenUsed } from './hooks';

export type { AgentInput, HostTarget };

/** The tab to lend, and what may be done with it. */
export interface ElectronHostTargetOptions {
  /** It has loaded a page, `about:blank` at least, and is the only user of its session. */
  contents: WebContents;
  /** Abort it when a person takes over: calls stop, and the tab is let go of. To resume, make a new target. */
  signal?: AbortSignal | undefined;
  /** The files, and folders of files, that `upload` may send, as absolute paths. None by default. */
  uploadFiles?: readonly string[] | undefined;
  /** Called just before each key-down, mouse-down and wheel. What it returns is called once that is dispatched. */
  expectAgentInput?: ((input: AgentInput) => (() => void) | void) | undefined;
  /** Allows `syncCookies`. */
  cookieImport?: boolean | undefined;
}

let configured = false;

/** Turns off QUIC, which would go around the guard. Call it before the app is ready. */
export function configureElectronNetwork(): void {
  const { app } = electron();
  if (app.isReady())
    throw new BrowserError(
      'configureElectronNetwork() was called after the app became ready.',
      'Call it at the top of the main script.',
      { code: 'UNSUPPORTED' },
    );
  app.commandLine.appendSwitch('disable-quic');
  configured = true;
}

function losesEvents(version: string): boolean {
  const isBefore = (other: string): boolean => version.localeCompare(other, 'en', { numeric: true }) < 0;
  return isBefore('42.9.3') || (!isBefore('43') && isBefore('43.4.1'));
}

/** The `hostTarget` option of `browser()`. Nothing is touched until the first call. */
export function createElectronHostTarget(options: ElectronHostTargetOptions): HostTarget {
  if (!configured)
    throw new BrowserError(
      'The network of this app has not been configured.',
      'Call configureElectronNetwork() before the app is ready.',
      { code: 'UNSUPPORTED' },
    );
  if (losesEvents(process.versions.electron))
    throw new BrowserError(
      `Electron ${process.versions.electron} drops its debugger's events at each navigation.`,
      'Use Electron 42.9.3, or 43.4.1 or later.',
      { code: 'UNSUPPORTED' },
    );
  const { contents, signal, expectAgentInput, ...grants } = options ?? {};
  if (typeof contents?.isDestroyed !== 'function' || typeof contents.sendInputEvent !== 'function')
    throw invalid('createElectronHostTarget: contents is wrong: expected a WebContents.');
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    throw invalid('signal is not an AbortSignal.');
  if (expectAgentInput !== undefined && typeof expectAgentInput !== 'function')
    throw invalid('createElectronHostTarget: expectAgentInput is wrong: expected a function.');

  const target = Object.freeze(structuredClone(grants));
  whenUsed(target, (engine: Engine, web: Browser): void => {
    const guest = new Guest(contents, signal, expectAgentInput);
    engine.useHost(hook<Order>(guest.serve.bind(guest)));
    stopOn(signal, engine, web);
  });
  return target as unknown as HostTarget;
}

function stopOn(signal: AbortSignal | undefined, engine: Engine, web: Browser): void {
  const stop = (): void => {
    engine.abortAll();
    // Only a missed deadline can fail this, and the tab is let go of even then.
    web.disconnect().catch((): void => {});
  };
  if (signal?.aborted) stop();
  else signal?.addEventListener('abort', stop, { once: true });
}
