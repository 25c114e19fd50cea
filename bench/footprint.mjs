// What it costs to have the package: time and memory to import, and installed size, beside playwright-core.
// Each figure is the median of fresh processes, taken in turn. Run by `npm run footprint`.

import { execFileSync, execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { ROOT } from '../scripts/commands.mjs';
import { ADDON, packMain, packPlatform, thisPlatform } from '../scripts/tarballs.mjs';

const ROUNDS = 21;
const [OURS, PEER] = ['@intentic/browser', 'playwright-core'];

const probe = (load) => `const memory = process.memoryUsage.rss(), start = performance.now(); ${load};
  const ms = performance.now() - start, mb = (process.memoryUsage.rss() - memory) / 1e6; console.log(JSON.stringify({ ms, mb }))`;

/** A project with both packages installed, as a user would have them. */
function installBoth(project) {
  writeFileSync(join(project, 'package.json'), '{}');
  const tarballs = [packMain(project), packPlatform(project, thisPlatform(), join(ROOT, ADDON), { published: true })];
  execSync(`npm install --offline --no-audit ${tarballs.map((path) => `./${basename(path)}`).join(' ')}`, {
    cwd: project,
  });
  cpSync(dirname(createRequire(import.meta.url).resolve(`${PEER}/package.json`)), join(project, 'node_modules', PEER), {
    recursive: true,
  });
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function measure(project, extension, loads) {
  const files = loads.map((load, index) => {
    writeFileSync(join(project, `${index}.${extension}`), probe(load));
    return `${index}.${extension}`;
  });
  const rounds = Array.from({ length: ROUNDS }, () =>
    files.map((file) => JSON.parse(execFileSync(process.execPath, [file], { cwd: project }))),
  );
  return files.map((_, index) => ({
    ms: median(rounds.map((round) => round[index].ms)),
    mb: median(rounds.map((round) => round[index].mb)),
  }));
}

function megabytesIn(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => statSync(join(folder, name)));
  return entries.reduce((sum, entry) => sum + (entry.isFile() ? entry.size : 0), 0) / 1e6;
}

const row = (what, unit, ours, peer) =>
  console.log(`| ${what} | ${ours.toFixed(1)} ${unit} | ${peer.toFixed(1)} ${unit} | ${(peer / ours).toFixed(1)}x |`);

const project = mkdtempSync(join(tmpdir(), 'intentic-footprint-'));
try {
  installBoth(project);
  console.log(`| Node ${process.versions.node} | ${OURS} | ${PEER} | Ratio |\n|---|---:|---:|---:|`);
  for (const [how, extension, call] of [
    ['import', 'mjs', 'await import'],
    ['require', 'cjs', 'require'],
  ]) {
    const [ours, started, peer] = measure(project, extension, [
      `${call}('${OURS}')`,
      `(${call}('${OURS}')).browser()`,
      `${call}('${PEER}')`,
    ]);
    row(`\`${how}\`, time`, 'ms', ours.ms, peer.ms);
    row(`\`${how}\`, added memory`, 'MB', ours.mb, peer.mb);
    row(`\`${how}\` and load the addon, time`, 'ms', started.ms, peer.ms);
    row(`\`${how}\` and load the addon, added memory`, 'MB', started.mb, peer.mb);
  }
  row(
    'Installed size',
    'MB',
    megabytesIn(join(project, 'node_modules/@intentic')),
    megabytesIn(join(project, 'node_modules', PEER)),
  );
} finally {
  rmSync(project, { recursive: true });
}
