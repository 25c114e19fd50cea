// How a program that holds a browser ends.

import { constants } from 'node:os';
import type { Browser, BrowserOptions, Diagnosis } from '../../../index.js';
import { compute } from '../bridge';

/** Aborted by the first signal to end, so that the browser can save its profile. The same signal again kills. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(name, (): void => {
      process.exitCode = 128 + constants.signals[name];
      stop.abort();
    });
  }
  return stop.signal;
}

export const diagnose = (options: BrowserOptions): Diagnosis => compute('diagnose', null, options);

/** A window that we started stays for the person. Of an attached browser, only our own tabs are closed. */
export function leave(web: Browser, options: BrowserOptions, source: string): Promise<void> {
  const closes = options.cdpUrl !== undefined || (options.headless ?? diagnose(options).headless);
  return closes ? web.close({ source }) : web.disconnect({ source });
}
