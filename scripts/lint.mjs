// `npm run lint`: every check but the tests, the quick ones first. --js skips those that need cargo.

import { node, prettier, run, tsc } from './commands.mjs';
import { install } from './setup.mjs';

install();
node(['scripts/layers.mjs']);
node(['scripts/generate.mjs', '--check']);
prettier('--check');
node(['node_modules/oxlint/bin/oxlint', '--deny-warnings', '--report-unused-disable-directives']);
tsc('--noEmit', '--emitDeclarationOnly', 'false');
tsc('--project', 'src/injected');
tsc('--project', '__test__/support/electron');
if (!process.argv.includes('--js')) {
  run('cargo', ['fmt', '--check']);
  run('cargo', ['clippy', '--locked', '--all-targets', '--', '-D', 'warnings']);
  node(['scripts/declarations.mjs', '--check']);
}
console.error('Lint is clean.');
