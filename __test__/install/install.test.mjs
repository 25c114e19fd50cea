// The packages under other runtimes, package linters and an install from git. Run by `npm run test:install`.

import assert from 'node:assert/strict';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../scripts/commands.mjs';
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
