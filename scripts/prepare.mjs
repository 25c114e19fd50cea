// Builds the package when npm installs it from git. In a checkout, `npm install` stays quick and builds nothing.

import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ROOT } from './commands.mjs';
import { build, install } from './setup.mjs';

const folder = (path) => join(realpathSync(path), sep);

if (!folder(process.env.INIT_CWD ?? ROOT).startsWith(folder(ROOT))) {
  install();
  build();
}
