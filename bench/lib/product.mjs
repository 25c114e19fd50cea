// The package under test. This folder is a package of its own, so it cannot name it directly.

import { createRequire } from 'node:module';

export const fromRoot = createRequire(new URL('../../package.json', import.meta.url));
export const product = fromRoot('@intentic/browser');
