// From the shell: working in a tab that is not the current one, and having a tab pass for another device.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { shellAt } from './support/shell.mjs';
import { startSite } from './support/site.mjs';

let site, shell;
const ok = (line) => shell.ok(...line.split(' '));
before(async () => {
  site = await startSite();
  shell = shellAt(site);
  for (const name of ['ada', 'bob'])
    site.pages.set(
      `/${name}`,
      `<meta name=viewport content="width=device-width"><button onclick="console.log('${name}', ++this.value); add('${name} ' + this.value)">Count</button>`,
    );
  await shell.ok('open', `${site.origin}/ada`, '--allow-evaluate', ...shell.flags);
});
after(() => shell.closeAll().finally(site.close));

test('emulate takes its traits in any order, and alone undoes them', async () => {
  const traits = async () =>
    JSON.parse(await ok(`evaluate [innerWidth,matchMedia('(prefers-color-scheme:dark)').matches,navigator.onLine]`));
  const own = await traits();
  await ok('emulate dark');
  assert.deepEqual(await traits(), [own[0], true, true]);
  await ok('emulate offline iPhone SE light');
  assert.deepEqual(await traits(), [375, false, false]);
  await ok('emulate 500x400 online de-DE Asia/Tokyo');
  assert.deepEqual(await traits(), [500, false, true]);
  assert.match(await ok('evaluate Intl.DateTimeFormat().resolvedOptions()'), /"de-DE".*"Asia\/Tokyo"/);
  assert.match((await shell.run('emulate', 'drak')).stderr, /no device "drak"/);
  await ok('emulate');
  assert.deepEqual(await traits(), own);
});

test('--tab holds for the rest of the line, and leaves the current tab as it is', async () => {
  await ok(`newtab ${site.origin}/bob --isolated bob`);
  assert.match(await ok('click Count --tab t1 then click Count'), /ada 2/);
  assert.match(await ok('--tab t1 console'), /ada 2/);
  assert.match(await ok('click Count'), /bob 1/);
  assert.match(await ok('click Count --tab t1 then click Count --tab t2 then read --tab t1'), /ada 3/);
  assert.equal(JSON.parse(await ok('snapshot --tab t1 --json')).result.tab, 't1');
  assert.match(await ok(`snapshot --tab t1 then newtab ${site.origin}/bob then click Count`), /bob 1/);
  assert.equal((await shell.run('click', 'Count', '--tab', 't9')).status, 1);
  assert.equal((await shell.run('click', 'Count', '--tab', '')).status, 2);
});

test('--failed cuts the console to its errors, and is refused where it means nothing', async () => {
  await shell.ok('evaluate', "console.log('calm'); console.error('broken')");
  const errors = await ok('console --failed');
  assert.match(errors, /broken/);
  assert.doesNotMatch(errors, /calm/);
  assert.equal((await shell.run('click', 'Count', '--failed')).status, 2);
});
