// Brings a checkout up to date: packages, the addon, dist and a browser. Each step runs only if it is due.

import { readdirSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { node, npm, ON_STDERR, ROOT } from './commands.mjs';
import { getBrowser } from './get-browser.mjs';

const modified = (path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isOlder = (output, inputs) => inputs.some((input) => modified(input) > modified(output));

/** Installs the locked packages of `folder`, if the lock has changed since the last time. */
export function install(folder = '.', flags = '') {
  if (!isOlder(join(folder, 'node_modules/.package-lock.json'), [join(folder, 'package-lock.json')])) return;
  console.error(`Installing packages in ${join(ROOT, folder)}`);
  // Only errors: Electron, which is here for its types, warns on Node 20.
  npm(`ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error ${flags}`, {
    ...ON_STDERR,
    cwd: join(ROOT, folder),
  });
}

export function build() {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter((name) => name.includes('.'))
    .map((name) => join('src', name));
  const forDist = sources.filter((path) => path.startsWith(join('src', 'js')));
  const forAddon = sources.filter((path) => !path.endsWith('.ts'));
  if (isOlder('intentic-browser.node', [...forAddon, 'Cargo.toml', 'Cargo.lock', 'build.rs'])) {
    console.error('Building the addon. The first build takes a few minutes.');
    node(['scripts/build.mjs'], ON_STDERR);
  } else if (
    isOlder('dist/types/index.d.ts', [...forDist, 'package-lock.json', 'scripts/build.mjs', 'scripts/dist.mjs'])
  ) {
    node(['scripts/build.mjs', '--js'], ON_STDERR);
  }
}

async function findBrowser() {
  if (process.env.INTENTIC_BROWSER_PATH) return;
  const { picked, installed } = createRequire(import.meta.url)('../dist/bridge.js').compute('diagnose');
  if (!picked && installed.length === 0)
    process.env.INTENTIC_BROWSER_PATH = await getBrowser().catch(() => process.exit(1));
}

/** After this, a child process can import the package and start a browser. */
export async function setUp() {
  install();
  build();
  await findBrowser();
}
