// Writes index.d.ts from the Rust sources, through the test that otherwise checks it. With --check, only checks.

import { run } from './commands.mjs';

const env = { ...process.env, UPDATE_GENERATED: process.argv.includes('--check') ? undefined : '1' };
run('cargo', ['test', '--locked', '--quiet', 'index_d_ts'], { env });
