// `npm test`: the Rust tests, then __test__ against a real browser.
// `npm test -- names text` runs only those files, and --js skips the Rust tests.

import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { node, ROOT, run } from './commands.mjs';
import { setUp } from './setup.mjs';

const HANG_LIMIT_MS = 600_000;

await setUp();
const { values, positionals: wanted } = parseArgs({ options: { js: { type: 'boolean' } }, allowPositionals: true });
if (wanted.length === 0 && !values.js) run('cargo', ['test', '--locked', '--quiet']);
const all = readdirSync(join(ROOT, '__test__')).filter((name) => name.endsWith('.test.mjs'));
const files = (wanted.length ? wanted.map((name) => `${name}.test.mjs`) : all).map((name) => `__test__/${name}`);
// Each file runs a browser beside Node, which is work for two cores.
const concurrency = Math.min(4, Math.ceil(availableParallelism() / 2));
node([
  '--test',
  '--test-reporter=spec',
  `--test-concurrency=${concurrency}`,
  `--test-timeout=${HANG_LIMIT_MS}`,
  ...files,
]);
