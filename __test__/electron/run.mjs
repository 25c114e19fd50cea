// `npm run test:electron`: the checks in real Electron, which is downloaded on first use. --packaged runs them from
// an ASAR archive. It needs a build, Node 22.12 or later, and a display (on Linux, `xvfb-run`).

import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import electronBinary from 'electron';
import { writeApp } from './app.mjs';

const HANG_LIMIT_MS = 180_000;

const folder = mkdtempSync(join(tmpdir(), 'intentic-electron-'));
const app = await writeApp(folder, { packaged: process.argv.includes('--packaged') });
const env = { ...process.env, FIXTURE_FOLDER: folder, ELECTRON_RUN_AS_NODE: undefined };
const { status, error } = spawnSync(electronBinary, [app, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])], {
  env,
  stdio: 'inherit',
  timeout: HANG_LIMIT_MS,
});
if (error) console.error(error.message);
if (existsSync(join(folder, 'artifacts')))
  cpSync(join(folder, 'artifacts'), new URL('../../target/electron', import.meta.url), { recursive: true });
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
process.exitCode = status ?? 1;
