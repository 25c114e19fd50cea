// npm run bench -- [steps tabs pages features naming surfaces huge costs apps] [--drivers "intentic,Playwright"] [--page FILE]
//   [--apps "Streamlit,Django"] [--apps-dir FOLDER]
// Prints Markdown tables. docs/performance.md explains the method.

import { parseArgs } from 'node:util';
import { startSite } from '../__test__/support/site.mjs';
import { DRIVERS } from './lib/drivers.mjs';
import { apps } from './parts/apps.mjs';
import { costs } from './parts/costs.mjs';
import { features } from './parts/features.mjs';
import { naming } from './parts/naming.mjs';
import { huge, pages } from './parts/pages.mjs';
import { steps } from './parts/steps.mjs';
import { surfaces } from './parts/surfaces.mjs';
import { tabs } from './parts/tabs.mjs';

const PARTS = { steps, tabs, pages, features, naming, surfaces, huge, costs, apps };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'drivers': { type: 'string' },
    'page': { type: 'string' },
    'apps': { type: 'string' },
    'apps-dir': { type: 'string' },
  },
});
const drivers = values.drivers?.split(',') ?? Object.keys(DRIVERS);
const unknown = [...positionals.filter((name) => !PARTS[name]), ...drivers.filter((name) => !DRIVERS[name])];
if (unknown.length > 0)
  throw new Error(`Unknown: ${unknown}. Parts: ${Object.keys(PARTS)}. Drivers: ${Object.keys(DRIVERS)}.`);

const site = await startSite();
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) await PARTS[name](site, drivers, values);
process.exit(0);
