// Turns src/js into dist: CommonJS, so that `import` and `require` share one instance of everything.

import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT, tsc } from './commands.mjs';

const SOURCE = join(ROOT, 'src/js');
const MCP = join(SOURCE, 'mcp.ts');
const DIST = join(ROOT, 'dist');

/** Our modules stay files of their own. Other people's packages are bundled into the module that imports them. */
const keepOwnModules = {
  name: 'keep-own-modules',
  setup: (bundler) => bundler.onResolve({ filter: /^\./ }, ({ importer }) => (importer.startsWith(SOURCE) ? { external: true } : undefined)),
};

const MODULES = {
  absWorkingDir: ROOT,
  outdir: DIST,
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  supported: { 'dynamic-import': false },
  external: ['electron', '@intentic/*'],
  plugins: [keepOwnModules],
};

function licensesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const files = [...folders].flatMap((folder) => readdirSync(join(ROOT, folder)).filter((name) => /^(licen[cs]e|notice)/i.test(name)).map((name) => `${folder}/${name}`));
  return files.map((file) => `${file.split('node_modules/').at(-1)}\n\n${readFileSync(join(ROOT, file), 'utf8')}\n`).join('\n');
}

export async function writeDist() {
  rmSync(DIST, { recursive: true, force: true });
  const sources = readdirSync(SOURCE, { recursive: true }).filter((name) => /(?<!\.d)\.ts$/.test(name)).map((name) => join(SOURCE, name));
  await build({ ...MODULES, entryPoints: sources.filter((source) => source !== MCP) });
  // Nearly all of this one is the MCP SDK.
  const { metafile } = await build({ ...MODULES, entryPoints: [MCP], minify: true, metafile: true });
  writeFileSync(join(DIST, 'bundled-licenses.txt'), licensesOf(Object.keys(metafile.inputs)));
  await build({ entryPoints: [join(SOURCE, 'page.ts')], outfile: join(DIST, 'page.mjs'), format: 'esm' });
  // Types are checked by `npm run lint`.
  tsc('--noCheck');
  copyFileSync(join(DIST, 'types/page.d.ts'), join(DIST, 'types/page.d.mts'));
}
