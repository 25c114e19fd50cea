// Loads the native addon, on first use.

import { BrowserError } from './errors';

export interface Answer { json: string; bytes?: Buffer }

export interface Engine {
  call(id: number, method: string, args: string, aborted: boolean): Promise<Answer>;
  abort(id: number): void;
  abortAll(): void;
  trackSecret(secret: string): void;
  setPaused(paused: boolean): void;
}

export interface Addon {
  Engine: new (options: string) => Engine;
  compute(name: string, args: string): string;
  perform(name: string, args: string): Promise<Answer>;
}

let loaded: Addon | undefined;

export function addon(): Addon {
  try {
    return (loaded ??= require('../intentic-browser.node') as Addon);
  } catch (cause) {
    throw new BrowserError(`The native addon could not be loaded: ${(cause as Error).message}`, 'Run `npm run build`.', { code: 'ADDON_MISSING' });
  }
}
