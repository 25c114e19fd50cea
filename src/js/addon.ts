// Loads the native addon, on first use.

import { BrowserError } from './errors';

export interface Answer {
  json: string;
  bytes?: Buffer;
}

/** The way back to Rust for one message of a hook. */
export interface Reply {
  text(text: string): void;
  bytes(bytes: Uint8Array): void;
  fail(message: string): void;
}

export type Hook = (json: string, reply: Reply) => void;

export interface Vault {
  call(method: string, argument: string): Promise<Answer>;
}

export interface Engine {
  useVault(vault: Vault): void;
  useHost(host: Hook): void;
  startCapture(host: Hook): void;
  stopCapture(): void;
  call(id: number, method: string, args: string, aborted: boolean): Promise<Answer>;
  abort(id: number): void;
  abortAll(): void;
  isWatched(): boolean;
  trackSecret(secret: string): void;
  setPaused(paused: boolean): void;
}

export interface PanelServer {
  readonly url: string;
  /** Settles when the panel has closed, and keeps the process alive until then. */
  serve(): Promise<Answer>;
  close(): void;
}

export interface Addon {
  FileLock: new (path: string) => { release(): void };
  PanelServer: new (engine: Engine) => PanelServer;
  Vault: new (dir: string, keyFile: string, keyProvider?: Hook) => Vault;
  Engine: new (options: string) => Engine;
  compute(name: string, args: string): string;
  perform(name: string, args: string): Promise<Answer>;
}

const PLATFORM = `${process.platform}-${process.arch}`;

/** An addon built from source comes first. Of the two Linux builds, only the one for this C library loads. */
const BUILDS = ['source', ...(process.platform === 'linux' ? [`${PLATFORM}-gnu`, `${PLATFORM}-musl`] : [PLATFORM])];

/**
 * Bundlers embed an addon only if its `require` is literal, and pass over an absent one only inside `try`.
 * A compiling Bun leaves out those of other platforms only where `process` is named in the condition.
 */
function load(build: string): Addon | Error | undefined {
  try {
    if (build === 'source') return require('../intentic-browser.node');
    if (process.platform === 'darwin' && process.arch === 'arm64') return require('@intentic/browser-darwin-arm64');
    if (process.platform === 'darwin' && process.arch === 'x64') return require('@intentic/browser-darwin-x64');
    if (process.platform === 'win32' && process.arch === 'arm64') return require('@intentic/browser-win32-arm64');
    if (process.platform === 'win32' && process.arch === 'x64') return require('@intentic/browser-win32-x64');
    const gnu = build.endsWith('-gnu');
    if (process.platform === 'linux' && process.arch === 'arm64')
      return gnu ? require('@intentic/browser-linux-arm64-gnu') : require('@intentic/browser-linux-arm64-musl');
    if (process.platform === 'linux' && process.arch === 'x64')
      return gnu ? require('@intentic/browser-linux-x64-gnu') : require('@intentic/browser-linux-x64-musl');
    return undefined;
  } catch (cause) {
    return cause as Error;
  }
}

function missing(failures: Error[]): BrowserError {
  const broken = failures.find(
    (failure: Error): boolean => !/Cannot (find|require) (module|package)/.test(failure.message),
  );
  const what = broken ? `could not be loaded: ${broken.message}` : 'is not installed.';
  const fromSource = 'run `npm install && npm run build` in a checkout of @intentic/browser, which needs Rust.';
  // Only the source build was tried, so no package exists for this platform.
  const hint =
    failures.length === 1
      ? `There is no prebuilt addon for ${PLATFORM}: ${fromSource}`
      : `Install @intentic/browser-${BUILDS.slice(1).join(' or, on Alpine, @intentic/browser-')}; \`--omit=optional\` and a lock file from another platform leave it out. Or ${fromSource}`;
  // An uncaught error shows no hint, and this one is met before any code that would catch it.
  return new BrowserError(`The native addon for ${PLATFORM} ${what}\n${hint}`, hint, { code: 'ADDON_MISSING' });
}

let loaded: Addon | undefined;

export function addon(): Addon {
  if (loaded) return loaded;
  const failures: Error[] = [];
  for (const build of BUILDS) {
    const outcome = load(build);
    if (outcome && 'Engine' in outcome) return (loaded = outcome);
    if (outcome) failures.push(outcome);
  }
  throw missing(failures);
}
