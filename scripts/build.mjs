// Builds the addon and the JavaScript entries. --debug skips optimisation; --js skips the addon.

import { execFileSync } from 'node:child_process';
import { copyFileSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const has = (flag) => process.argv.includes(flag);

if (!has('--js')) {
  const args = ['build', '--locked', '--message-format=json-render-diagnostics', ...(has('--debug') ? [] : ['--release'])];
  const messages = execFileSync('cargo', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], maxBuffer: 1 << 28 });
  const library = messages.trim().split('\n').map((line) => JSON.parse(line)).findLast(({ target }) => target?.kind.includes('cdylib')).filenames[0];
  // Writing over an addon that a running process has loaded would crash that process.
  copyFileSync(library, 'next.node');
  renameSync('next.node', 'intentic-browser.node');
}

rmSync('dist', { recursive: true, force: true });
const sources = readdirSync('src/js', { recursive: true }).filter((name) => name.endsWith('.ts')).map((name) => `src/js/${name}`);
buildSync({ entryPoints: sources, outdir: 'dist', format: 'cjs', platform: 'node', target: 'node20' });
buildSync({ entryPoints: ['src/js/page.ts'], outfile: 'dist/page.mjs', format: 'esm' });
