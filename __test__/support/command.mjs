// Runs the `intentic-browser` command, with pipes or on a terminal.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { eventually } from './harness.mjs';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** The flags for what `isolated` gives. */
export const flagsFor = ({ profileDir, outputDir, searchUrl, args }) => [
  '--headless',
  '--profile-dir',
  profileDir,
  '--output-dir',
  outputDir,
  '--search-url',
  searchUrl,
  ...args.flatMap((arg) => ['--arg', arg]),
];

/** A running program: what it has printed so far, and `ended`, which adds its `status`. */
export function start(program, args, options) {
  const child = spawn(program, args, { timeout: 90_000, ...options });
  const running = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (running[stream] += text));
  running.ended = once(child, 'close').then(([status]) => ({ ...running, status }));
  return running;
}

export const startCli = (args, options) => start(process.execPath, [CLI, ...args], options);

export function runCli(args, { input = '', ...options } = {}) {
  const { child, ended } = startCli(args, options);
  child.stdin.end(input);
  return ended;
}

/** The command on a pseudo-terminal. `enter` types keys and resolves to what is printed up to the next prompt. */
export function onTerminal(args) {
  const relay = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
  // A dumb terminal echoes without cursor movements, so any escape in the output would be a page's.
  const running = start('python3', ['-c', relay, process.execPath, CLI, ...args], {
    env: { ...process.env, TERM: 'dumb' },
  });
  running.enter = async (keys) => {
    const from = running.stdout.length;
    running.child.stdin.write(keys);
    await eventually(() => running.stdout.slice(from).endsWith('\n> '));
    return running.stdout.slice(from).replaceAll('\r', '');
  };
  return running;
}

/** The ref on the line of rendered `text` that has this name. */
export function refIn(text, name) {
  const line = text.split('\n').find((each) => /^\[e\d+\] /.test(each) && each.includes(` "${name}"`));
  if (!line) throw new Error(`No element is named ${name} in:\n${text}`);
  return line.slice(1, line.indexOf(']'));
}
