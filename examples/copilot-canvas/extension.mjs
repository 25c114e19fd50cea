// The file that Copilot runs. Any option of `browser()` can be given here.

import { joinSession } from '@github/copilot-sdk/extension';
import { browserCanvas } from './canvas.mjs';

/**
 * Hosts that the browser may not reach, each with its subdomains. With any, only one canvas can be open at a time.
 * @type {string[]}
 */
const blockHosts = [];

await joinSession({ canvases: [browserCanvas(blockHosts.length > 0 ? { policy: { blockHosts } } : {})] });

// An open panel would keep this process alive after Copilot has gone.
process.stdin.once('end', () => process.exit());
