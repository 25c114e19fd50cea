// `npm run test:install`: the slow checks of the packages, with today's Node, Bun, Deno and package linters.
// Arguments go to `node --test`.

import { join } from 'node:path';
import { node, npm, ON_STDERR, ROOT } from './commands.mjs';
import { setUp } from './setup.mjs';

await setUp();
// No lock file: the point is whatever users would get now.
npm('install --no-package-lock --no-audit --no-fund', { ...ON_STDERR, cwd: join(ROOT, '__test__/install') });
process.env.DENO_NO_UPDATE_CHECK = '1';
node(['--test', '--test-reporter=spec', ...process.argv.slice(2), '__test__/install/install.test.mjs']);
