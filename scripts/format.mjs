// `npm run format`: Prettier and rustfmt, on everything.

import { prettier, run } from './commands.mjs';

prettier('--write');
run('cargo', ['fmt']);
