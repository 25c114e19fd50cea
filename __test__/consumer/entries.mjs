// Prints the names that each entry given exports by `import` and by `require`, and what that loaded.

import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const entries = {};
for (const entry of process.argv.slice(2)) {
  const [imported, required] = [await import(entry), require(entry)];
  const names = Object.keys(required);
  entries[entry] = {
    names,
    notImported: names.filter((name) => !(name in imported)),
    twice: names.filter((name) => imported[name] !== required[name]),
  };
}
console.log(JSON.stringify({ entries, addons: Object.keys(require.cache).filter((path) => path.endsWith('.node')) }));
