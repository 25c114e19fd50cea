// The tarballs, installed in an empty project and used from there.

import assert from 'node:assert/strict';
import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { buildSync } from 'esbuild';
import { ROOT } from '../scripts/commands.mjs';
import { ADDON, PLATFORMS, thisPlatform } from '../scripts/tarballs.mjs';
import { assertDoesJob, execute, installFromTarballs, newProject, npmIn } from './support/consumer.mjs';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json'));
const NODE = process.execPath;

let project;
before(async () => ({ project } = await installFromTarballs()));

test('does the main job by import', () => assertDoesJob(project, [NODE, 'by-import.mjs']));

test('does the main job by require', () => assertDoesJob(project, [NODE, 'by-require.cjs']));

test('installs the command', async () => {
  assert.match(await npmIn(project, 'exec --offline --no -- intentic-browser --help'), /intentic-browser/);
});

test('leaves a lock file that npm ci accepts', async () => {
  await npmIn(project, 'ci --dry-run --offline --no-audit');
  assert.equal(Object.keys(JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8')).packages).length, 3);
});

test('every entry gives the same things to import and require, without loading the addon', async () => {
  const names = Object.keys(manifest.exports)
    .filter((path) => path !== './package.json')
    .map((path) => manifest.name + path.slice(1));
  const { entries, addons } = JSON.parse(await execute(project, [NODE, 'entries.mjs', ...names]));
  for (const name of names) {
    assert.ok(entries[name].names.length > 0, name);
    assert.deepEqual(entries[name].notImported, [], name);
    // ./page is pure functions, and has an ES module of its own.
    if (!name.endsWith('/page')) assert.deepEqual(entries[name].twice, [], name);
  }
  assert.deepEqual(addons, []);
});

test('./page bundles for a browser as one ES module', () => {
  const { metafile } = buildSync({
    absWorkingDir: project,
    stdin: { contents: 'export * from "@intentic/browser/page"', resolveDir: project },
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  assert.deepEqual(
    Object.entries(metafile.inputs)
      .filter(([path]) => path !== '<stdin>')
      .map(([, { format }]) => format),
    ['esm'],
  );
});

test('a strict TypeScript consumer compiles, with the declarations checked too', async () => {
  for (const extension of ['mts', 'cts']) copyFileSync(join(project, 'typed.ts'), join(project, `typed.${extension}`));
  const strict = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noEmit: true,
    target: 'es2022',
    lib: ['es2022'],
    types: [],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  };
  for (const [module, files] of [
    ['nodenext', ['typed.mts', 'typed.cts']],
    ['preserve', ['typed.ts']],
  ]) {
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions: { ...strict, module }, files }));
    assert.equal(
      await execute(project, [NODE, join(ROOT, 'node_modules/typescript/bin/tsc')]).catch(
        (error) => error.stdout || error,
      ),
      '',
    );
  }
});

/** The error of a first call, in a project that has the main package and whatever `arrange` adds. */
async function errorWithoutAddon({ arrange, first = '' } = {}) {
  const bare = newProject();
  cpSync(join(project, 'node_modules', manifest.name), join(bare, 'node_modules', manifest.name), { recursive: true });
  arrange?.(bare);
  const program = `${first}; const { browser, BrowserError } = require('@intentic/browser');
    try { browser() } catch (error) { console.log(JSON.stringify({ ...error, message: error.message, ours: error instanceof BrowserError })) }`;
  const error = JSON.parse(await execute(bare, [NODE, '-e', program]));
  assert.deepEqual([error.code, error.ours], ['ADDON_MISSING', true]);
  return error;
}

test('a missing addon names the package to install', async () => {
  const { message, hint } = await errorWithoutAddon();
  assert.match(message, /is not installed/);
  assert.ok(hint.includes(`${manifest.name}-${thisPlatform()}`), hint);
});

test('a damaged addon gives the reason that it did not load', async () => {
  const arrange = (bare) => {
    const folder = join(bare, 'node_modules', `${manifest.name}-${thisPlatform()}`);
    mkdirSync(folder);
    copyFileSync(join(ROOT, 'npm', thisPlatform(), 'package.json'), join(folder, 'package.json'));
    writeFileSync(join(folder, ADDON), 'not a library');
  };
  assert.match((await errorWithoutAddon({ arrange })).message, /could not be loaded: .*intentic-browser\.node/s);
});

test('a platform without a package is told to build from source', async () => {
  const { hint } = await errorWithoutAddon({ first: `Object.defineProperty(process, 'arch', { value: 'riscv64' })` });
  assert.match(hint, /no prebuilt addon for \w+-riscv64.*npm run build/);
});

test('a copy from git that was never built says so, whichever names are imported', async () => {
  const bare = newProject();
  for (const name of ['package.json', 'entry.js'])
    cpSync(join(ROOT, name), join(bare, 'node_modules', manifest.name, name));
  const { entries } = JSON.parse(await execute(project, [NODE, 'entries.mjs', manifest.name]));
  const program = `import { ${entries[manifest.name].names} } from '${manifest.name}'`;
  await assert.rejects(
    execute(bare, [NODE, '--input-type=module', '-e', program]),
    /has not been built.*pack:local/,
    'entry.js must list every export',
  );
});

test('npm/, the loader and the workflow name the same platforms', () => {
  const found = (path, pattern) =>
    [...new Set(Array.from(read(path).matchAll(pattern), ([, platform]) => platform))].sort();
  assert.deepEqual(found('src/js/addon.ts', /require\('@intentic\/browser-([\w-]+)'\)/g), PLATFORMS);
  assert.deepEqual(found('.github/workflows/ci.yml', /\{ platform: ([\w-]+), .*target:/g), PLATFORMS);
  for (const platform of PLATFORMS) {
    const { name, os, cpu, libc = [] } = JSON.parse(read(`npm/${platform}/package.json`));
    assert.equal(name, `${manifest.name}-${platform}`);
    assert.equal([...os, ...cpu, ...libc].join('-').replace('glibc', 'gnu'), platform);
  }
});

test('the crate has the version of the package, and the lock file names no registry', () => {
  assert.equal(/^version = "(.*)"/m.exec(read('Cargo.toml'))[1], manifest.version);
  assert.doesNotMatch(read('package-lock.json'), /"resolved"/);
});
