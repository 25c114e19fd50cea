// `npm run build`: the addon and dist. --debug skips optimisation; --js skips the addon.
// --target TRIPLE builds for another platform, and --zig links that through cargo-zigbuild.

import { copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { compileAddon } from './addon.mjs';
import { ROOT } from './commands.mjs';
import { writeDist } from './dist.mjs';

const flag = { type: 'boolean' };
const { values: options } = parseArgs({ options: { debug: flag, js: flag, zig: flag, target: { type: 'string' } } });

if (!options.js) {
  // Writing over an addon that a running process has loaded would crash that process.
  copyFileSync(compileAddon(options), join(ROOT, 'next.node'));
  renameSync(join(ROOT, 'next.node'), join(ROOT, 'intentic-browser.node'));
}
await writeDist();
