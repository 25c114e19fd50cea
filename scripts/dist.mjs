// Turns src/js into dist: CommonJS, so that `import` and `require` share one instance of everything.

import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT, tsc } from './commands.mjs';

const SOURCE = join(ROOT, 'src/js');
const DIST = join(ROOT, 'dist');

/** Our modules stay files of their own. Other people's packages are bundled into the module that imports them. */
const keepOwnModules = {
  name: 'keep-own-modules',
  setup: (bundler) => bundler.onResolve({ filter: /^\./ }, ({ importer }) => (importer.startsWith(SOURCE) ? { external: true } : undefined)),
};

export async function writeDist() {
  rmSync(DIST, { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: readdirSync(SOURCE, { recursive: true }).filter((name) => /(?<!\.d)\.ts$/.test(name)).map((name) => join(SOURCE, name)),
    outdir: DIST,
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20',
    supported: { 'dynamic-import': false },
    external: ['electron', '@intentic/*'],
    plugins: [keepOwnModules],
  });
  await build({ entryPoints: [join(SOURCE, 'page.ts')], outfile: join(DIST, 'page.mjs'), format: 'esm' });
  // Types are checked by `npm run lint`.
  tsc('--noCheck');
  copyFileSync(join(DIST, 'types/page.d.ts'), join(DIST, 'types/page.d.mts'));
}
