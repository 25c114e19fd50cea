// Bundles the code that runs in pages. The results are committed, so that `cargo test` needs no Node.
// With --check, fails if they are stale and writes nothing.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const NOTICE = 'Generated from src/injected by `npm run generate`. Do not edit.';

function bundle(entry, globalName, supported) {
  const options = {
    absWorkingDir: root,
    entryPoints: [`src/injected/${entry}.ts`],
    bundle: true,
    minify: true,
    write: false,
    format: 'iife',
    target: 'chrome120',
    globalName,
    supported,
  };
  return buildSync(options).outputFiles[0].text.trim();
}

/** Callers put this script inside template literals. What backticks the bundler leaves are in strings and patterns. */
const withoutBackticks = (entry, globalName) =>
  bundle(entry, globalName, { 'template-literal': false }).replace(/\\.|`/g, (found) =>
    found.endsWith('`') ? '\\x60' : found,
  );

const files = {
  'src/injected/generated/probe.js': `/* ${NOTICE} */${bundle('probe/index')}\n`,
  'src/injected/generated/worker.js': `/* ${NOTICE} */${bundle('probe/worker')}\n`,
  'src/injected/generated/world.js': `/* ${NOTICE} */${bundle('world/index')}\n`,
  'src/injected/generated/to-json.js': `/* ${NOTICE} */function (max) { ${bundle('to-json', 'bundled')} return bundled.toJson(this, max) }\n`,
  'src/injected/generated/pdf-viewer.js': `/* ${NOTICE} */${bundle('pdf-viewer', 'bundled')}\n`,
  'src/injected/generated/panel.js': `/* ${NOTICE.replace('injected', 'panel/page')} */${bundle('../panel/page/index')}\n`,
  'src/js/generated/snapshot-script.ts': `// ${NOTICE}\nexport const script: string = ${JSON.stringify(`(() => { ${withoutBackticks('standalone', 'bundled')} return bundled.snapshot() })()`)};\n`,
};

for (const [name, text] of Object.entries(files)) {
  const path = root + name;
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (process.argv.includes('--check')) {
    console.error(`${name} is stale: run \`npm run generate\`.`);
    process.exitCode = 1;
  } else {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
