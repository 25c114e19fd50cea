// Makes the tarballs that users install. Each is packed from a copy, so the checkout is never edited.

import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CAPTURED, npm, ROOT } from './commands.mjs';
import { cratesOf, licensesOf } from './licenses.mjs';

export const ADDON = 'intentic-browser.node';
const BUN_ENTRY = 'entry-bun.js';
export const PLATFORMS = readdirSync(join(ROOT, 'npm'), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

const manifestIn = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));
const { scripts: _scripts, devDependencies: _devDependencies, overrides: _overrides, ...main } = manifestIn('.');

export function thisPlatform() {
  const platform = `${process.platform}-${process.arch}`;
  if (process.platform !== 'linux') return platform;
  return `${platform}-${process.report.getReport().header.glibcVersionRuntime ? 'gnu' : 'musl'}`;
}

/** npm refuses a package from a trusted workflow unless it names that workflow's repository. */
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: slug } = process.env;
const origin = slug ? { repository: { type: 'git', url: `git+${server}/${slug}.git` } } : {};

/** `files` maps a name in the package to where it is now, and `texts` to its content. Gives the tarball's path. */
function pack(destination, manifest, files, texts = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'intentic-pack-'));
  try {
    for (const [name, source] of Object.entries({ ...files, LICENSE: join(ROOT, 'LICENSE') }))
      cpSync(source, join(folder, name), { recursive: true });
    for (const [name, text] of Object.entries({
      ...texts,
      'package.json': `${JSON.stringify({ ...manifest, ...origin }, null, 2)}\n`,
    }))
      writeFileSync(join(folder, name), text);
    const env = { ...process.env, npm_config_pack_destination: destination };
    return join(destination, npm('pack --silent', { ...CAPTURED, cwd: folder, env }).trim());
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A package that is to be `published` carries the licences of its crates, which takes cargo. */
export function packPlatform(destination, platform, addon, { published = false } = {}) {
  const { version, license, engines } = main;
  const texts = published ? { 'bundled-licenses.txt': licensesOf(cratesOf(platform)) } : {};
  return pack(destination, { ...manifestIn(`npm/${platform}`), version, license, engines }, { [ADDON]: addon }, texts);
}

/** Name `platforms` only when they are published too: an optional dependency that no registry has breaks `npm ci`. */
export function packMain(destination, platforms = []) {
  const files = [...main.files.filter((name) => name !== ADDON), BUN_ENTRY];
  // Only here: a copy that is built from source holds its own addon, and has no platform package.
  const { types, ...rest } = main.exports['.'];
  const exports = { ...main.exports, '.': { types, bun: `./${BUN_ENTRY}`, ...rest } };
  const optionalDependencies = Object.fromEntries(
    platforms.map((platform) => [`${main.name}-${platform}`, main.version]),
  );
  const sources = [...files, 'README.md']
    .map((name) => [name, join(ROOT, name)])
    .filter(([, path]) => existsSync(path));
  return pack(destination, { ...main, files, exports, optionalDependencies }, Object.fromEntries(sources));
}
