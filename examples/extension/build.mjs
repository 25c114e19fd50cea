// Writes the extension into a folder, for "Load unpacked" on chrome://extensions:
//   node examples/extension/build.mjs DIR

import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SNAPSHOT_SCRIPT } from '@intentic/browser';

const folder = resolve(process.argv[2] ?? 'artifacts/extension');
mkdirSync(folder, { recursive: true });
for (const name of ['manifest.json', 'worker.js', 'popup.html', 'popup.js'])
  copyFileSync(new URL(name, import.meta.url), join(folder, name));
copyFileSync(new URL(import.meta.resolve('@intentic/browser/page')), join(folder, 'page.js'));
writeFileSync(join(folder, 'snapshot.js'), SNAPSHOT_SCRIPT);
console.log(folder);
