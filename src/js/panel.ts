// The control panel: a page on loopback where a person watches a `Browser` and takes over.

import type { Browser } from '../../index.js';
import { addon, type PanelServer } from './addon';
import { unwrap } from './bridge';
import { engineOf } from './browser';

/** A running panel. Like any server, it keeps the process alive until it is closed. */
export interface Panel {
  /** Its address. It holds the token, so whoever has it can use the browser. */
  url: string;
  /** Stops serving, and hands the browser back if the panel had taken it over. The browser stays open. */
  close(): Promise<void>;
}

function listen(web: Browser): PanelServer {
  const [engine, { PanelServer: Server }] = [engineOf(web), addon()];
  try {
    return new Server(engine);
  } catch (refusal) {
    return unwrap({ json: (refusal as Error).message });
  }
}

/** Serves a panel for `web` on a free loopback port. It starts no browser until somebody enters an address. */
export async function startPanel(web: Browser): Promise<Panel> {
  const server = listen(web);
  // A server that is collected closes, so it has to be held for as long as it serves.
  const served = server.serve().finally((): void => server.close());
  return {
    url: server.url,
    async close(): Promise<void> {
      server.close();
      unwrap(await served);
    },
  };
}
