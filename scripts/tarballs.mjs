// Makes the tarballs that users install. Each is packed from a copy, so the checkout is never edited.

import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CAPTURED, npm, ROOT } from './commands.mjs';

export const ADDON = 'intentic-browser.node';
export const PLATFORMS = readdirSync(join(ROOT, 'npm'), { withFileTypes: true }).filter((entry) => entry.isDirectory()).map(({ name }) => name);

const manifestIn = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));
const { scripts: _scripts, devDependencies: _devDependencies, overrides: _overrides, ...main } = manifestIn('.');

export function thisPlatform() {
  const platform = `${process.platform}-${process.arch}`;
  if (process.platform !== 'linux') return platform;
  return `${platform}-${process.report.getReport().header.glibcVersionRuntime ? 'gnu' : 'musl'}`;
}

/** `files` maps a name in the package to where it is now. Gives the tarball's path. */
function pack(destination, manifest, files) {
  const folder = mkdtempSync(join(tmpdir(), 'intentic-pack-'));
  try {
    for (const [name, source] of Object.entries({ ...files, LICENSE: join(ROOT, 'LICENSE') })) cpSync(source, join(folder, name), { recursive: true });
    writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    const env = { ...process.env, npm_config_pack_destination: destination };
    return join(destination, npm('pack --silent', { ...CAPTURED, cwd: folder, env }).trim());
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function packPlatform(destination, platform, addon) {
  const { version, license, engines } = main;
  return pack(destination, { ...manifestIn(`npm/${platform}`), version, license, engines }, { [ADDON]: addon });
}

/** Name `platforms` only when they are published too: an optional dependency that no registry has breaks `npm ci`. */
export function packMain(destination, platforms = []) {
  const files = main.files.filter((name) => name !== ADDON);
  const optionalDependencies = Object.fromEntries(platforms.map((platform) => [`${main.name}-${platform}`, main.version]));
  const sources = [...files, 'README.md'].map((name) => [name, join(ROOT, name)]).filter(([, path]) => existsSync(path));
  return pack(destination, { ...main, files, optionalDependencies }, Object.fromEntries(sources));
}
