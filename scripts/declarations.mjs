// Writes the TypeScript that is made from Rust, through the tests that otherwise check it. With --check, only checks.

import { run } from './commands.mjs';

const env = { ...process.env, UPDATE_GENERATED: process.argv.includes('--check') ? undefined : '1' };
run('cargo', ['test', '--locked', '--quiet', 'generated_'], { env });
