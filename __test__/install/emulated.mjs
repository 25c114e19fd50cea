// Has another platform's Node, under an emulator, attach to this machine's browser and do the main job:
//   node __test__/install/emulated.mjs PLATFORM ADDON EMULATOR... NODE

import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { browser } from '../../dist/index.js';
import { packMain, packPlatform } from '../../scripts/tarballs.mjs';
import { assertDoesJob, newProject, npmIn } from '../support/consumer.mjs';
import { WITH_PORT } from '../support/debugging-port.mjs';
import { isolated } from '../support/harness.mjs';

const [platform, addon, ...node] = process.argv.slice(2);
const project = newProject();
const tarballs = [packMain(project), packPlatform(project, platform, resolve(addon))];
// --force, since the package is not for this machine.
await npmIn(
  project,
  `install --force --ignore-scripts --offline --no-audit ${tarballs.map((path) => `./${basename(path)}`).join(' ')}`,
);

const launch = isolated({ origin: 'http://127.0.0.1' }, { args: WITH_PORT });
const host = browser(launch);
try {
  await host.open();
  const [port] = readFileSync(join(launch.profileDir, 'DevToolsActivePort'), 'utf8').split('\n');
  const options = { cdpUrl: `http://127.0.0.1:${port}`, outputDir: 'output', timeoutMs: 120_000 };
  await assertDoesJob(project, [...node, 'by-import.mjs'], { options });
  await assertDoesJob(project, [...node, 'in-workers.mjs'], { options, times: 2 });
  console.log(`${platform} did the main job, in the main thread and in workers.`);
} finally {
  await host.close();
}
