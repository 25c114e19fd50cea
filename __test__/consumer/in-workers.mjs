// The main thread never loads the addon, so each worker that ends is the last to have used it.

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

for (let round = 0; round < 2; round++) await once(new Worker(new URL('by-require.cjs', import.meta.url)), 'exit');
