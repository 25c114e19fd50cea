// Which source file imports which. Paths are relative to src.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ROOT } from './commands.mjs';

// Tests may reach anywhere, for a real browser to test against.
const isTest = (path) => /(^|[/_])tests?(\.rs$|\/)|declarations\.rs$|^typescript\.rs$/.test(path);

/** Each file's code, without its tests and comments. */
export const sources = new Map(
  readdirSync(join(ROOT, 'src'), { recursive: true })
    .map((name) => name.replaceAll('\\', '/'))
    .filter((path) => /\.(rs|ts)$/.test(path) && !isTest(path))
    .map((path) => {
      const [code] = readFileSync(join(ROOT, 'src', path), 'utf8').split(/^#\[cfg\(test\)\]\nmod \w+ \{/m);
      return [path, code.replace(/^\s*\/\/.*/gm, '')];
    }),
);

const moduleOf = (path) => path.replace(/(\/mod)?\.rs$/, '').split('/');
const fileOf = (module) => [`${module.join('/')}.rs`, `${module.join('/')}/mod.rs`].find((path) => sources.has(path));

/** `a::{b, c}` gives `[a, b]` and `[a, c]`. */
function spelledOut(path) {
  const [stem, names = ''] = path.split(/[{}]/);
  return names.split(',').map((name) => (stem + name.trim()).split('::'));
}

/** The file that defines what `words` name from `path`, past any `pub use`. */
function definer(path, words) {
  let module = moduleOf(path);
  for (const word of words) {
    if (word === 'crate') module = [];
    else if (word === 'super') module = module.slice(0, -1);
    else if (fileOf([...module, word])) module = [...module, word];
    else {
      const file = fileOf(module);
      const passedOn = [...(sources.get(file) ?? '').matchAll(/^pub(?:\(\w+\))? use ([^;]+);/gm)];
      const further = passedOn.flatMap(([, each]) => spelledOut(each)).find((each) => each.at(-1) === word);
      return further ? definer(file, further) : file;
    }
  }
  return fileOf(module);
}

function rustImports(path) {
  const named = sources.get(path).match(/\b(?:crate|super)(?:::\w+)*(?:::\{[^}]*\})?/g) ?? [];
  return named.flatMap(spelledOut).flatMap((words) => definer(path, words) ?? []);
}

/** A package keeps its name. */
function typeScriptImports(path) {
  const names = [...sources.get(path).matchAll(/^(?:(?:import|export|\})[^'"\n]*\bfrom|import) ['"]([^'"]+)['"];$/gm)];
  return names.map(([, name]) =>
    name.startsWith('.') ? posix.join(posix.dirname(path), name).replace(/(?<!\.js|\.json)$/, '.ts') : name,
  );
}

export const importsOf = (path) =>
  [...new Set(path.endsWith('.rs') ? rustImports(path) : typeScriptImports(path))].filter((each) => each !== path);
