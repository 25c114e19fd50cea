// Lays the fixture out as an application that has installed this package, as it was last built.

import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createPackageWithOptions } from '@electron/asar';

const source = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Resolves to the path that Electron is to be started on. */
export async function writeApp(folder, { packaged }) {
  const app = join(folder, 'app');
  for (const name of ['main.cjs', 'checks.cjs']) cpSync(source(name), join(app, name));
  for (const name of ['package.json', 'dist', 'intentic-browser.node']) {
    cpSync(source(`../../${name}`), join(app, 'node_modules/@intentic/browser', name), { recursive: true });
  }
  writeFileSync(join(app, 'package.json'), JSON.stringify({ name: 'fixture', version: '1.0.0', main: 'main.cjs' }));
  if (!packaged) return app;
  await createPackageWithOptions(app, `${app}.asar`, { unpack: '*.node' });
  return `${app}.asar`;
}
