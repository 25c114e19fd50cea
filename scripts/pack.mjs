// `npm run pack:local -- DIR` builds, then writes the main tarball and this platform's into DIR.
// --as-built packs what is there without building. --release FOLDER packs every platform, from
// FOLDER/<platform>/intentic-browser.node, for publishing.

import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { node, ON_STDERR, ROOT } from './commands.mjs';
import { install } from './setup.mjs';
import { ADDON, packMain, packPlatform, PLATFORMS, thisPlatform } from './tarballs.mjs';

const { values, positionals } = parseArgs({
  options: { 'as-built': { type: 'boolean' }, 'release': { type: 'string' } },
  allowPositionals: true,
});
if (positionals.length !== 1) {
  console.error('Name the folder to write to: npm run pack:local -- DIR');
  process.exit(2);
}
const typed = (path) => resolve(process.env.INIT_CWD ?? '', path);
const destination = typed(positionals[0]);
mkdirSync(destination, { recursive: true });

if (!values['as-built']) {
  install();
  node(['scripts/build.mjs', ...(values.release ? ['--js'] : [])], ON_STDERR);
}
if (values.release) {
  for (const platform of PLATFORMS)
    console.log(packPlatform(destination, platform, join(typed(values.release), platform, ADDON), { published: true }));
  console.log(packMain(destination, PLATFORMS));
} else {
  console.log(packPlatform(destination, thisPlatform(), join(ROOT, ADDON)));
  console.log(packMain(destination));
}
