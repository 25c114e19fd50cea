// Turns src/js into dist: CommonJS, so that `import` and `require` share one instance of everything.

import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { build } from 'esbuild';
import { ROOT, tsc } from './commands.mjs';
import { licensesOf } from './licenses.mjs';

const SOURCE = join(ROOT, 'src/js');
const MCP = join(SOURCE, 'mcp.ts');
const COMMAND = join(SOURCE, 'cli.ts');
const DIST = join(ROOT, 'dist');

/** Our modules stay files of their own. Other people's packages are bundled into the module that imports them. */
const keepOwnModules = {
  name: 'keep-own-modules',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ importer }) =>
      importer.startsWith(SOURCE) ? { external: true } : undefined,
    ),
};

/** Each file costs a command half a millisecond. The error classes stay out, so that there is one of each. */
const inlineImports = {
  name: 'inline-imports',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      const fromDist = relative(SOURCE, join(resolveDir, path)).replaceAll('\\', '/');
      if (kind === 'entry-point' || (kind === 'import-statement' && fromDist !== 'errors')) return undefined;
      return { external: true, path: fromDist.endsWith('package.json') ? '../package.json' : `./${fromDist}` };
    }),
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

function packagesOf(inputs) {
  const folders = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].map((folder) => ({ name: folder.split('node_modules/').at(-1), folder: join(ROOT, folder) }));
}

export async function writeDist() {
  rmSync(DIST, { recursive: true, force: true });
  const sources = readdirSync(SOURCE, { recursive: true })
    .filter((name) => /(?<!\.d)\.ts$/.test(name))
    .map((name) => join(SOURCE, name));
  await build({ ...MODULES, entryPoints: sources.filter((source) => source !== MCP && source !== COMMAND) });
  await build({ ...MODULES, entryPoints: [COMMAND], plugins: [inlineImports] });
  // Nearly all of this one is the MCP SDK.
  const { metafile } = await build({ ...MODULES, entryPoints: [MCP], minify: true, metafile: true });
  writeFileSync(join(DIST, 'bundled-licenses.txt'), licensesOf(packagesOf(Object.keys(metafile.inputs))));
  await build({ entryPoints: [join(SOURCE, 'page.ts')], outfile: join(DIST, 'page.mjs'), format: 'esm' });
  // Types are checked by `npm run lint`.
  tsc('--noCheck');
  copyFileSync(join(DIST, 'types/page.d.ts'), join(DIST, 'types/page.d.mts'));
}
