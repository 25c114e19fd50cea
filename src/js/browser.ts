// The `Browser` object: one JavaScript method for each row of Rust's method table.

import type { Browser, BrowserOptions } from '../../index.js';
import { addon, type Engine } from './addon';
import { compute, invalid, toJson, unwrap, unwrapThrown } from './bridge';
import type { BrowserError } from './errors';
import { binderOf } from './hooks';
import { renderPage } from './page';

const LOOK_AFTER_FAILURE_MS = 2000;
const REFUSED_AT_ONCE = new Set(['INVALID_ARGUMENT', 'UNSUPPORTED', 'LIMIT_EXCEEDED', 'ABORTED']);

let lastCall = 0;
const engines = new WeakMap<object, Engine>();
const boundTabs = new WeakMap<object, string>();

/** The native engine behind a `Browser`, for the entries that take one. */
export function engineOf(web: Browser): Engine {
  const engine = engines.get(web);
  if (!engine) throw invalid('The argument is not what browser() returned.');
  return engine;
}

function signalIn(options: unknown): AbortSignal | undefined {
  const signal = (options as { signal?: AbortSignal } | undefined)?.signal ?? undefined;
  if (signal !== undefined && typeof signal.addEventListener !== 'function')
    throw invalid('signal is not an AbortSignal.');
  return signal;
}

/** Calls a row of the method table, in the tab that `web` is bound to. */
export async function call(web: Browser, method: string, args: unknown[]): Promise<unknown> {
  const [engine, tab] = [engineOf(web), boundTabs.get(web)];
  const signal = signalIn(args.at(-1)) ?? signalIn(args.at(-2));
  const id = (lastCall = (lastCall + 1) >>> 0);
  const abort = (): void => engine.abort(id);
  signal?.addEventListener('abort', abort);
  try {
    return unwrap(
      await engine.call(id, method, toJson(method, tab ? [...args, { tab }] : args), signal?.aborted ?? false),
    );
  } finally {
    signal?.removeEventListener('abort', abort);
    // An engine that is collected aborts its calls, so it has to be held until here.
    abort();
  }
}

/** Adds the page that a replay stopped on to its error, for whoever takes over. */
async function showPage(web: Browser, error: BrowserError): Promise<never> {
  if (!REFUSED_AT_ONCE.has(error.code) || error.effectMayHaveCommitted) {
    error.page = await web.snapshot({ timeoutMs: LOOK_AFTER_FAILURE_MS }).catch((): undefined => undefined);
    if (error.page) error.message += `\n${renderPage(error.page)}\n`;
  }
  throw error;
}

function browserOver(engine: Engine): Browser {
  const methods = compute<string[]>('methods').map((name: string): [string, unknown] => [
    name,
    (...args: unknown[]): Promise<unknown> => call(web, name, args),
  ]);
  const web: Browser = {
    ...Object.fromEntries(methods),
    replay: (...args: unknown[]): Promise<unknown> =>
      call(web, 'replay', args).catch((error: BrowserError): Promise<never> => showPage(web, error)),
    tab(id: string): Browser {
      if (typeof id !== 'string' || !id.trim()) throw invalid("tab: id is wrong: expected a tab's id, such as t1.");
      const bound = browserOver(engine);
      boundTabs.set(bound, id);
      return bound;
    },
    trackRedactionSecret(secret: string): void {
      if (typeof secret !== 'string') throw invalid('trackRedactionSecret: secret is wrong: expected a string.');
      engine.trackSecret(secret);
    },
    pause: (): void => engine.setPaused(true),
    resume: (): void => engine.setPaused(false),
    [Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose')]: (): Promise<unknown> =>
      call(web, boundTabs.has(web) ? 'closeTab' : 'close', []),
  } as unknown as Browser;
  engines.set(web, engine);
  return web;
}

/** Returns at once. The browser is started, or attached to, on first use. Bad options throw here. */
export function browser(options: BrowserOptions = {}): Browser {
  const binders = [
    binderOf('vault', options?.vault, 'new LocalCredentialVault()'),
    binderOf('hostTarget', options?.hostTarget, 'createElectronHostTarget()'),
  ];
  const engine = unwrapThrown((): Engine => new (addon().Engine)(toJson('browser', options ?? {})));
  const signal = signalIn(options);
  if (signal?.aborted) engine.abortAll();
  else signal?.addEventListener('abort', (): void => engine.abortAll(), { once: true });

  const web = browserOver(engine);
  for (const bind of binders) bind?.(engine, web);
  return web;
}
