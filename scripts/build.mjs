// `npm run build`: the addon and dist. --debug skips optimisation; --js skips the addon.

import { copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { compileAddon } from './addon.mjs';
import { ROOT } from './commands.mjs';
import { writeDist } from './dist.mjs';

const has = (flag) => process.argv.includes(flag);

if (!has('--js')) {
  // Writing over an addon that a running process has loaded would crash that process.
  copyFileSync(compileAddon({ debug: has('--debug') }), join(ROOT, 'next.node'));
  renameSync(join(ROOT, 'next.node'), join(ROOT, 'intentic-browser.node'));
}
await writeDist();
