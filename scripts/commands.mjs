// Runs other programs for the scripts in this folder. A failure ends the script with the program's status.

import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** Keeps a program's output off stdout, which belongs to the command that the user asked for. */
export const ON_STDERR = { stdio: ['ignore', 2, 2] };

/** Captures a program's stdout as the result. */
export const CAPTURED = { stdio: ['ignore', 'pipe', 2] };

export function run(program, args, options = {}) {
  const { error, status, stdout } = spawnSync(program, args, {
    cwd: ROOT,
    stdio: 'inherit',
    encoding: 'utf8',
    maxBuffer: 1 << 28,
    ...options,
  });
  if (error?.code === 'ENOENT')
    console.error(`${program} is not on the PATH.${program === 'cargo' ? ' Install Rust: https://rustup.rs' : ''}`);
  else if (error) console.error(`${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

export const node = (args, options) => run(process.execPath, args, options);

/** Windows runs npm only through a shell, so `words` must be fixed text: pass paths by `cwd` or `env`. */
export const npm = (words, options) => run(`npm ${words}`, [], { shell: true, ...options });

export const tsc = (...args) => node(['node_modules/typescript/bin/tsc', ...args]);

export const prettier = (mode) =>
  node(['node_modules/prettier/bin/prettier.cjs', mode, '--cache', '--log-level=warn', '**/*.{ts,js,mjs,cjs}']);
