// The packages under other runtimes, package linters and an install from git. Run by `npm run test:install`.

import assert from 'node:assert/strict';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/commands.mjs';
import { ADDON, packPlatform } from '../../scripts/tarballs.mjs';
import { assertDoesJob, execute, installFromTarballs, newProject, npmIn } from '../support/consumer.mjs';
import { scratch } from '../support/harness.mjs';

const tool = (name) => join(ROOT, '__test__/install/node_modules/.bin', name);
const RUNTIMES = {
  'the newest Node': [tool('node')],
  'Bun': [tool('bun'), '--no-install'],
  'Deno': [tool('deno'), 'run', '--allow-all'],
};

let installed;
before(async () => (installed = await installFromTarballs()));

for (const [name, runtime] of Object.entries(RUNTIMES)) {
  test(`${name} does the main job by import, by require and in workers`, async (t) => {
    t.diagnostic((await execute(ROOT, [runtime[0], '--version'])).split('\n')[0]);
    await assertDoesJob(installed.project, [...runtime, 'by-import.mjs']);
    await assertDoesJob(installed.project, [...runtime, 'by-require.cjs']);
    await assertDoesJob(installed.project, [...runtime, 'in-workers.mjs'], { times: 2 });
  });
}

test('a bun build --compile binary works with its project deleted', async () => {
  const { project } = await installFromTarballs();
  await execute(project, [tool('bun'), 'build', '--compile', 'by-import.mjs', '--outfile', 'job']);
  const elsewhere = scratch();
  renameSync(join(project, 'job'), join(elsewhere, 'job'));
  rmSync(project, { recursive: true });
  await assertDoesJob(elsewhere, [join(elsewhere, 'job')]);
});

test('a binary for another platform is refused without that addon, and holds it and no other', async () => {
  const { project } = await installFromTarballs();
  // Bun copies an addon without reading it, so any bytes will do.
  const bytesFor = (platform) => `the addon for ${platform} ${basename(project)}`;
  const tarballs = ['win32-x64', 'darwin-arm64'].map((platform) => {
    writeFileSync(join(project, platform), bytesFor(platform));
    return `./${basename(packPlatform(project, platform, join(project, platform)))}`;
  });
  // Bun would otherwise fetch this from the public registry, whichever one npm is set to.
  const runtime = newProject();
  await npmIn(
    runtime,
    `install --force --no-audit @oven/bun-windows-x64@${(await execute(ROOT, [tool('bun'), '--version'])).trim()}`,
  );
  const target = [
    '--target=bun-windows-x64',
    `--compile-executable-path=${runtime}/node_modules/@oven/bun-windows-x64/bin/bun.exe`,
  ];
  const compile = () =>
    execute(project, [tool('bun'), 'build', '--compile', ...target, 'by-import.mjs', '--outfile', 'job.exe']);

  await assert.rejects(compile(), /Could not resolve: "@intentic\/browser-win32-x64"/);
  await npmIn(project, `install --force --offline --no-audit ${tarballs.join(' ')}`);
  await compile();
  const binary = readFileSync(join(project, 'job.exe'));
  const ours = readFileSync(join(ROOT, ADDON)).subarray(0, 4096);
  assert.deepEqual(
    [bytesFor('win32-x64'), bytesFor('darwin-arm64'), ours].map((bytes) => binary.includes(bytes)),
    [true, false, false],
  );
});

test('publint and attw find nothing', async () => {
  const report = (...command) => execute(ROOT, command).catch((error) => assert.fail(error.stdout + error.stderr));
  await report(tool('publint'), 'run', '--strict', installed.main);
  await report(tool('attw'), '--no-definitely-typed', installed.main);
});

test('an install of the last commit from git builds the addon', async () => {
  const project = newProject();
  await npmIn(project, `install --no-audit "git+${pathToFileURL(ROOT).href.replace(/\/$/, '')}"`);
  await assertDoesJob(project, [process.execPath, 'by-import.mjs']);
});
