// Checks that imports point one way: down the Rust layers, and never between the host's code and the page's.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from './commands.mjs';

/** Lowest first. A module may use its own layer and those before it. */
const LAYERS = [
  ['error', 'op', 'suffix', 'wording'],
  ['cdp', 'policy', 'audit', 'redact', 'vault', 'cookies', 'keys'],
  ['guard', 'launch'],
  ['tab'],
  ['browser'],
  ['panel'],
  ['node'],
];

const layerOf = (module) => LAYERS.findIndex((layer) => layer.includes(module));
const moduleOf = (path) => path.split(/[/.]/)[0];

function rustFaults(path, text) {
  // Tests may reach upwards, for a real browser to test against.
  if (path === 'lib.rs' || /(^|[/_])tests?(\.rs$|\/)/.test(path)) return [];
  const code = text.split(/^#\[cfg\(test\)\]\nmod \w+ \{/m)[0].replace(/^\s*\/\/.*/gm, '');
  const own = moduleOf(path);
  if (layerOf(own) < 0) return [`${own} is in no layer of scripts/layers.mjs`];
  const depth = path.replace(/\/mod\.rs$/, '').split('/').length;
  const fromRoot = new RegExp(`(?:crate::|(?<!:)(?:super::){${depth}})(\\w+|\\{[^;]*)`, 'g');
  const used = [...code.matchAll(fromRoot)].flatMap(([, names]) => names.match(/(?<![:\w])\w+/g));
  const faults = [...new Set(used)].filter((module) => layerOf(module) > layerOf(own)).map((module) => `${own} uses ${module}, a higher layer`);
  if (own !== 'node' && /\bnapi(_derive)?::/.test(code)) faults.push('only src/node may use napi');
  return faults;
}

function typeScriptFaults(path, text) {
  const own = moduleOf(path);
  const isAllowed = (name) => {
    if (path === 'js/page.ts') return false;
    if (!name.startsWith('.')) return own === 'js';
    const target = posix.join(posix.dirname(path), name);
    return moduleOf(target) === own || (own === 'panel' && target === 'js/page') || (own === 'js' && ['../index.js', '../package.json'].includes(target));
  };
  const imported = [...text.matchAll(/^(?:(?:import|export|\})[^'"\n]*\bfrom|import) ['"]([^'"]+)['"];$/gm)].map(([, name]) => name);
  return imported.filter((name) => !isAllowed(name)).map((name) => `may not import ${name}`);
}

for (const name of readdirSync(join(ROOT, 'src'), { recursive: true })) {
  const path = name.replaceAll('\\', '/');
  const faultsOf = { '.rs': rustFaults, '.ts': typeScriptFaults }[posix.extname(path)];
  for (const fault of faultsOf?.(path, readFileSync(join(ROOT, 'src', path), 'utf8')) ?? []) {
    console.error(`src/${path}: ${fault}`);
    process.exitCode = 1;
  }
}
