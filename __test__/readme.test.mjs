import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { isolated } from './support/harness.mjs';
import { startSite } from './support/site.mjs';

const SHOP = `<title>Tea shop</title><h1>Tea shop</h1><form><input type=search aria-label="Search teas"></form><a href=/basket>Basket (0)</a><p role=status id=note></p><ul id=list></ul>
  <script>document.forms[0].onsubmit = (event) => { event.preventDefault(); fetch('/say?wait=100').then(() => {
    note.textContent = '2 teas found'; list.innerHTML = '<li>Milk oolong <button>Add</button><li>Iron goddess <button>Add</button>' }) }</script>`;

test("the README's example prints what the README says", async () => {
  const root = new URL('..', import.meta.url);
  const readme = readFileSync(new URL('README.md', root), 'utf8');
  const block = (language) => new RegExp(`\`\`\`${language}\\n([^]*?)\`\`\``).exec(readme)[1];
  const site = await startSite();
  site.pages.set('/', SHOP);
  const here = (text) => text.replaceAll('localhost:3000', `localhost:${site.port}`);
  const code = here(block('js')).replace('browser()', `browser(${JSON.stringify(isolated(site))})`);
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', code], {
    cwd: root,
  }).finally(site.close);
  assert.equal(stdout, here(block('text')));
});
