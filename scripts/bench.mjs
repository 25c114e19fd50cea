// `npm run bench`, `soak` and `footprint`: runs a program of bench/ on an optimised addon, with its peers installed.

import { node, ON_STDERR } from './commands.mjs';
import { install, setUp } from './setup.mjs';

const [program, ...args] = process.argv.slice(2);
install();
// Set-up alone would keep an addon that was built with --debug.
node(['scripts/build.mjs'], ON_STDERR);
await setUp();
install('bench');
node([`bench/${program}.mjs`, ...args]);
