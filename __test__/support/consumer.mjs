// A project that has installed the package, holding the programs of __test__/consumer.

import assert from 'node:assert/strict';
import { exec, execFile } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/commands.mjs';
import { isolated, scratch } from './harness.mjs';
import { startSite } from './site.mjs';

// npm hands its settings down to scripts, and a user's project would not have those of this one.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|INIT_CWD|NODE_TEST)/.test(name),
  ),
);

export const execute = async (cwd, [program, ...args], more = {}) =>
  (await promisify(execFile)(program, args, { cwd, env: { ...env, ...more } })).stdout;
export const npmIn = async (cwd, words) => (await promisify(exec)(`npm ${words}`, { cwd, env })).stdout;

export function newProject() {
  const project = scratch();
  cpSync(join(ROOT, '__test__/consumer'), project, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  return project;
}

/** A project with the two tarballs of `pack:local` in it, installed without scripts or a registry. */
export async function installFromTarballs() {
  const project = newProject();
  const tarballs = (await execute(project, [process.execPath, join(ROOT, 'scripts/pack.mjs'), '--as-built', '.']))
    .trim()
    .split('\n');
  await npmIn(
    project,
    `install --ignore-scripts --offline --no-audit ${tarballs.map((path) => `./${basename(path)}`).join(' ')}`,
  );
  return { project, main: tarballs[1] };
}

/** Runs `command`, a program that calls `doJob` that many `times`, and checks what it printed and the server saw. */
export async function assertDoesJob(cwd, command, { times = 1, options } = {}) {
  const site = await startSite();
  site.pages.set(
    '/',
    `<title>Shop</title><input id=item aria-label=Item><button onclick="saw(event.isTrusted + ' ' + item.value); add('Undo')">Order</button>`,
  );
  try {
    const printed = await execute(cwd, command, {
      JOB: JSON.stringify({ url: site.origin, options: options ?? isolated(site) }),
    });
    assert.deepEqual(site.seen, Array(times).fill('true thé'));
    assert.equal(printed.match(/\] button "Undo"\s+screenshot: PNG\s+refusal: true/g)?.length, times, printed);
  } finally {
    site.close();
  }
}
