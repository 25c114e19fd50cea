// Checks that imports point one way: down the layers, never in a circle, and never between the host's code and the page's.

import { importsOf, sources } from './imports.mjs';

/** The parts of each folder, lowest first. A part may use its own layer and those before it. */
const LAYERS = {
  '': [
    'error log one_or_many op suffix wording',
    'cdp policy audit redact vault cookies keys',
    'guard launch',
    'tab',
    'browser',
    'panel',
    'node',
  ],
  'tab/': ['limits notice page retries views', 'state shared', 'world', 'settle', 'read session', 'act capture'],
  'injected/': [
    'generated globals channel mark selectors weak-list',
    'dom',
    'text',
    'aria',
    'see',
    'act',
    'world standalone to-json pdf-viewer',
  ],
};

const partOf = (path, folder = '') =>
  path.startsWith(folder) ? path.slice(folder.length).split(/[/.]/)[0] : undefined;
const layerOf = (part, folder) => LAYERS[folder].findIndex((layer) => layer.split(' ').includes(part));
/** A folder's `mod.rs` holds the struct that all its files add methods to. */
const holds = (parent, path) => parent.endsWith('/mod.rs') && path.startsWith(parent.slice(0, -'mod.rs'.length));

function* upwardImports(path) {
  for (const folder of Object.keys(LAYERS)) {
    const own = partOf(path, folder);
    if (!own || own === 'mod' || own === 'probe' || (folder === '' && (own === 'lib' || path.endsWith('.ts'))))
      continue;
    if (layerOf(own, folder) < 0) yield `${own} is in no layer of scripts/layers.mjs`;
    const isHigher = (used) => layerOf(partOf(used, folder), folder) > layerOf(own, folder);
    for (const used of importsOf(path).filter(isHigher)) yield `uses ${used}, of a higher layer`;
  }
}

function mayImport(path, used) {
  const inProbe = (each) => each.startsWith('injected/probe/');
  if (path === 'js/page.ts') return false;
  if (path.startsWith('js/')) return used.startsWith('js/') || !sources.has(used);
  if (path.startsWith('panel/')) return used.startsWith('panel/') || used === 'js/page.ts';
  return (
    used.startsWith('injected/') &&
    (inProbe(path) === inProbe(used) || layerOf(partOf(used, 'injected/'), 'injected/') === 0)
  );
}

const cleared = new Set();
function circleFrom(path, trail = []) {
  if (trail.includes(path)) return [...trail.slice(trail.indexOf(path)), path];
  if (cleared.has(path) || !sources.has(path)) return undefined;
  cleared.add(path);
  const onward = importsOf(path).filter((used) => !holds(used, path));
  return onward.map((used) => circleFrom(used, [...trail, path])).find(Boolean);
}

for (const [path, code] of sources) {
  const faults = [...upwardImports(path)];
  if (path.endsWith('.ts'))
    faults.push(...importsOf(path).flatMap((used) => (mayImport(path, used) ? [] : `may not import ${used}`)));
  else if (!path.startsWith('node/') && /\bnapi(_derive)?::/.test(code)) faults.push('only src/node may use napi');
  const circle = circleFrom(path);
  if (circle) faults.push(`leads to a circle of imports: ${circle.join(' > ')}`);
  for (const fault of faults) console.error(`src/${path}: ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
