import type { ConsoleEntry, ConsoleLog, FrameStats, Screenshot } from '../../index.js';
import { compute, perform } from './bridge';
import { script } from './generated/snapshot-script';

export type * from '../../index.js';
export { browser } from './browser';
export { BrowserError, BrowserTimeoutError } from './errors';
export * from './page';

/** One self-contained expression that, evaluated in a page, gives a `RawSnapshot` of that document. */
export const SNAPSHOT_SCRIPT: string = script;

/** Makes sure that a browser of ours is running with a debugging port, and starts one on `url` if none is. */
export const ensureBrowser = (url?: string): Promise<{ started: boolean; port: number }> =>
  perform('ensureBrowser', url);

/** The debugging port of a running browser of ours. A headless one has none unless `ensureBrowser` started it. */
export const ownEndpoint = (): Promise<number | undefined> => perform('ownEndpoint');

/** Which of the `installed` browsers to start, given the system's default. Edge ranks below any installed by choice. */
export const pickBrowser = (chosen: string | undefined, installed: readonly string[]): string | undefined =>
  compute('pickBrowser', chosen, installed);

/** Where Chromium-family browsers are looked for on a platform, best first. */
export const browserCandidates = (platform: NodeJS.Platform): string[] => compute('browserCandidates', platform);

/** The profile that we give to the browser at `binary`: `~/.intentic/browser/<its name>`. */
export const profileDir = (binary: string): string => compute('profileDir', binary);

/** What `screenshot` gives. */
export type PageShot = Screenshot;
/** What `console` gives. */
export type ConsoleRead = ConsoleLog;
export type ConsoleLevel = ConsoleEntry['level'];

/** The most entries that `console` keeps. */
export const CONSOLE_CAP = 1000;

/** A CDP event of your own connection as an entry, if it is one. Nothing in it is redacted. */
export const consoleEntryOf = (method: string, params: object, now: number = Date.now()): ConsoleEntry | undefined =>
  compute('consoleEntryOf', method, params, now);

/** How many milliseconds without a frame make `frames` give up and report `stalled`. */
export const STALL_MS = 5000;

/** Sums up the `intervals` that `frames` measured. Undefined if there are none. */
export const frameStats = (intervals: readonly number[]): FrameStats | undefined => compute('frameStats', intervals);
