// The licences of other people's code that is compiled or bundled into what users install.

import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CAPTURED, run } from './commands.mjs';

const CPUS = { x64: 'x86_64', arm64: 'aarch64' };
const SYSTEMS = { linux: 'unknown-linux', darwin: 'apple-darwin', win32: 'pc-windows-msvc' };
/** Libraries that a crate compiles from sources of its own, under another licence than the crate's. */
const VENDORED = { 'libdbus-sys': { name: 'libdbus', path: 'vendor/dbus' } };

/** Each package is `{ name, folder, license? }`. A text that several share is written once. */
export function licensesOf(packages) {
  const namesByText = new Map();
  for (const { name, folder, license } of packages) {
    // Where there is a choice, MIT is taken.
    const wanted = (file) =>
      /^(licen[cs]e|notice|copying)/i.test(file) &&
      !(/apache/i.test(file) && /^(MIT OR Apache-2.0|Apache-2.0 OR MIT)$/.test(license));
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile() && wanted(entry.name));
    const texts =
      files.length > 0
        ? files.map((file) => readFileSync(join(folder, file.name), 'utf8').trim())
        : [`Under the licence ${license}.`];
    for (const text of texts) namesByText.set(text, [...(namesByText.get(text) ?? []), name]);
  }
  return [...namesByText].map(([text, names]) => `${names.join(', ')}\n\n${text}\n`).join('\n\n');
}

/** The crates in the addon of a platform such as `linux-x64-gnu`. */
export function cratesOf(platform) {
  const [system, cpu, ...libc] = platform.split('-');
  const target = [CPUS[cpu], SYSTEMS[system], ...libc].join('-');
  const { packages, resolve } = JSON.parse(
    run('cargo', ['metadata', '--locked', '--quiet', '--format-version=1', `--filter-platform=${target}`], CAPTURED),
  );
  const linked = new Set([resolve.root]);
  for (const id of linked) {
    for (const { pkg, dep_kinds: kinds } of resolve.nodes.find((node) => node.id === id).deps)
      if (kinds.some(({ kind }) => kind === null)) linked.add(pkg);
  }
  linked.delete(resolve.root);
  return packages
    .filter(({ id }) => linked.has(id))
    .flatMap(({ name, license, manifest_path: manifest }) => {
      const [crate, inner] = [{ name, license, folder: dirname(manifest) }, VENDORED[name]];
      return inner ? [crate, { name: inner.name, folder: join(crate.folder, inner.path) }] : [crate];
    });
}
