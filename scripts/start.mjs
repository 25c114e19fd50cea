// `npm start`: the tour, or with arguments the command line.

import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './commands.mjs';
import { setUp } from './setup.mjs';

await setUp();
const args = process.argv.slice(2);
const entry = join(ROOT, args.length ? 'dist/cli.js' : 'examples/tour/tour.mjs');
// npm moves to the package's folder, but paths in the arguments mean the folder that they were typed in.
const child = spawn(process.execPath, [entry, ...args], { stdio: 'inherit', cwd: process.env.INIT_CWD });
// The terminal sends Ctrl+C to the child as well, which decides what it means.
process.on('SIGINT', () => {}).on('SIGTERM', () => child.kill());
child.on('exit', (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
