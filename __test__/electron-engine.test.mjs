// The engine's own action and frame tests, run again through the Electron entry on the stand-in.

import { describe } from 'node:test';
import { createElectronHostTarget } from '@intentic/browser/electron';
import { useHost } from './support/harness.mjs';
import { standInWindow } from './support/hosted.mjs';

useHost(async ({ args, uploadFiles }) => {
  const { contents, close } = await standInWindow({ args });
  return { hostTarget: createElectronHostTarget({ contents, uploadFiles }), close };
});

for (const name of ['actions', 'frames-and-shadows'])
  describe(`in Electron: ${name}`, () => import(`./${name}.test.mjs`));
