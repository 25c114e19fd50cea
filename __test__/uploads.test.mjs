// Files for what is not a plain file input: a drop zone, a picker, a folder.

import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { failure, scratch, setUp } from './support/harness.mjs';

const allowed = scratch();
const [folder, empty, file] = ['album', 'empty', 'album/a.txt'].map((name) => join(allowed, name));
[folder, empty].forEach((each) => mkdirSync(each));
writeFileSync(file, 'contents');

const t = setUp({ uploadFiles: [allowed] });
const IT = { selector: '#it' };

test('a zone that takes only drops gets them, in a frame too', async () => {
  const zone = `<p id=it ondragover="return false" ondrop="event.dataTransfer.files[0].text().then(saw)">Drop here</p>`;
  for (const html of [zone, '<iframe style=margin:90px src=$OTHER/zone></iframe>']) {
    await t.load(html, { '/zone': zone });
    await t.web.upload(IT, file);
    assert.deepEqual([t.site.seen, (await t.web.tabs()).length], [['contents'], 1]);
  }
});

test('what takes no drop is refused, and the file is not opened', async () => {
  const { url } = await t.load(`<p id=it onclick="saw('click')">Text</p>`);
  await failure(t.web.upload(IT, file), 'WRONG_ELEMENT');
  assert.equal((await t.web.click(IT)).url, url);
  assert.deepEqual([t.site.seen, (await t.web.tabs()).length], [['click', 'click'], 1]);
});

test('showOpenFilePicker gets a handle that reads the file', async () => {
  await t.load(
    `<button id=it onclick="showOpenFilePicker().then(([handle]) => handle.getFile()).then((file) => file.text()).then(saw)">Open</button>`,
  );
  await t.web.upload(IT, file);
  assert.deepEqual(t.site.seen, ['contents']);
});

test('a folder input takes one folder that holds something', async () => {
  await t.load(
    `<input id=it type=file webkitdirectory onchange="saw(files[0].webkitRelativePath)"><button onclick=it.click()>Pick</button>`,
  );
  await failure(t.web.upload(IT, file), 'INVALID_VALUE');
  await failure(t.web.upload(IT, empty), 'INVALID_VALUE');
  for (const target of [IT, { name: 'Pick' }]) {
    await t.web.upload(target, folder);
    await t.web.evaluate('it.value = ""');
  }
  assert.deepEqual(t.site.seen, ['album/a.txt', 'album/a.txt']);
});

test('no files clear an input', async () => {
  await t.load('<input id=it type=file onchange=saw(files.length)>');
  for (const files of [file, []]) await t.web.upload(IT, files);
  assert.deepEqual(t.site.seen, ['1', '0']);
});

test('an input that the page empties is an error, unless the page shows the file', async () => {
  await t.load(
    `<input id=it type=file onchange="value = ''; out.textContent = 'Images only'"><p id=out role=alert></p>`,
  );
  assert.match((await failure(t.web.upload(IT, file), 'INVALID_VALUE')).message, /emptied it.*Images only/);
  await t.load(`<input id=it type=file onchange="add(files[0].name); value = ''">`);
  assert.equal((await t.web.upload(IT, file)).elements.at(-1).name, 'a.txt');
});
