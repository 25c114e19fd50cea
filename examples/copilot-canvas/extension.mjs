// The file that Copilot runs. Any option of `browser()` can be given here.

import { joinSession } from '@github/copilot-sdk/extension';
import { browserCanvas } from './canvas.mjs';

/** Hosts that the browser may not reach, each with its subdomains. This one is only an example. */
const blockHosts = ['blocked.example'];

await joinSession({ canvases: [browserCanvas({ policy: { blockHosts } })] });

// An open panel would keep this process alive after Copilot has gone.
process.stdin.once('end', () => process.exit());
