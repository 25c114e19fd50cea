// The canvas: one browser and one panel for each open instance.

import { homedir } from 'node:os';
import { join } from 'node:path';
import { CanvasError, createCanvas } from '@github/copilot-sdk/extension';
import { browser, BrowserError } from '@intentic/browser';
import { startPanel } from '@intentic/browser/panel';
import { ACTIONS, driverFor } from './actions.mjs';

/** @typedef {import('./actions.mjs').Driver} Driver */
/** @typedef {{ driver: Driver, panel: import('@intentic/browser/panel').Panel, cdpUrl?: string }} Instance */

const ID = 'intentic-browser';

/** Copilot shows the agent a `CanvasError`'s code and message. @type {(thrown: unknown) => never} */
function rethrow(thrown) {
  if (!(thrown instanceof BrowserError)) throw thrown;
  const { code, message, hint = '' } = thrown;
  throw new CanvasError(code, message.includes(hint) ? message : `${message} ${hint}`);
}

/** @param {import('@intentic/browser').BrowserOptions} [options] */
export function browserCanvas(options = {}) {
  const home = join(process.env.COPILOT_HOME || join(homedir(), '.copilot'), 'extensions', ID);
  /** @type {Map<string, Instance>} */
  const instances = new Map();

  /** @param {string} instanceId */
  async function close(instanceId) {
    const instance = instances.get(instanceId);
    if (!instance) return;
    instances.delete(instanceId);
    // The browser goes first: closing the panel hands control back to any action that is waiting for it.
    await (instance.cdpUrl ? instance.driver.web.disconnect() : instance.driver.web.close()).finally(
      instance.panel.close,
    );
  }

  /** Opening an instance again is how Copilot brings it to the front. @param {string} instanceId @param {string} [cdpUrl] */
  async function open(instanceId, cdpUrl) {
    const known = instances.get(instanceId);
    if (known && (!cdpUrl || cdpUrl === known.cdpUrl)) return known;
    const web = browser({ profileDir: join(home, 'profile'), outputDir: home, ...options, cdpUrl });
    // A wrong address is reported now, and not by the first action.
    if (cdpUrl) await web.tabs();
    await close(instanceId);
    const instance = { driver: driverFor(web), panel: await startPanel(web), cdpUrl };
    instances.set(instanceId, instance);
    return instance;
  }

  // Opening and closing take turns, so that two requests for one instance cannot start two panels.
  /** @type {Promise<unknown>} */
  let last = Promise.resolve();
  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  const inTurn = (work) => (last = last.then(work, work));

  return createCanvas({
    id: ID,
    displayName: 'Browser',
    description: 'A real Chromium browser that you drive by element refs, and that the user can watch and take over.',
    inputSchema: {
      type: 'object',
      properties: {
        cdpUrl: {
          type: 'string',
          description: 'Attach to a running browser, such as http://localhost:9222, instead of starting one',
        },
      },
    },
    actions: Object.entries(ACTIONS).map(([name, { description, properties = {}, required = [], run }]) => ({
      name,
      description,
      inputSchema: { type: 'object', properties, required, additionalProperties: false },
      async handler({ instanceId, input }) {
        const instance = instances.get(instanceId);
        if (!instance) throw new CanvasError('NOT_OPEN', 'This canvas is not open. Open it first.');
        return run(instance.driver, Object(input)).catch(rethrow);
      },
    })),
    async open({ instanceId, input }) {
      const { panel, cdpUrl } = await inTurn(() => open(instanceId, Object(input).cdpUrl || undefined)).catch(rethrow);
      return { url: panel.url, title: 'Browser', status: cdpUrl ? 'Attached' : 'Ready' };
    },
    onClose: ({ instanceId }) => inTurn(() => close(instanceId)),
  });
}
