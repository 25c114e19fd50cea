// What a person does in the panel that a picture and a click do not cover.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { after, before, describe, test } from 'node:test';
import { browser } from '@intentic/browser';
import { startPanel } from '@intentic/browser/panel';
import { eventually, scratch, setUp } from './support/harness.mjs';
import { startOutsideBrowser } from './support/outside.mjs';
import { seatPerson, valueIn } from './support/person.mjs';

const t = setUp();
const saw = (what) => eventually(() => t.site.seen.includes(what));
const holds = (expression) => eventually(() => valueIn(t.web, expression));
const screen = (width, height, mobile) => ({ width, height, mobile, deviceScaleFactor: 1 });

describe('at a desk', () => {
  let person;
  before(
    async () => (person = await seatPerson(t.web, { 'Emulation.setDeviceMetricsOverride': screen(1280, 800, false) })),
  );
  after(() => person.leave());
  const shortcut = (key) => person.web.press(`${process.platform === 'darwin' ? 'meta' : 'ctrl'}+${key}`);
  const isIdle = () => eventually(() => person.value('!document.body.matches(".busy, .loading")'));

  test('a file is chosen, or dropped on the view', async () => {
    const path = join(scratch(), 'my żółw #1.txt');
    writeFileSync(path, 'hello');
    await t.load(`<script>report = async (how, [file]) => saw([how, file.name, await file.text()].join())</script>
      <input id=file type=file onchange="report('chosen', files)">
      <p id=zone style=height:200px ondragover="return false" ondrop="report('dropped', event.dataTransfer.files); return false">`);
    await person.press('Take over');
    await person.web.waitFor({ text: 'You have control' });
    await person.press('Hand back');
    await person.click('#file');
    await person.shows('#dialog', 'asks for a file');
    const { result } = await person.send('Runtime.evaluate', { expression: 'dialog.querySelector("input")' });
    await person.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [path] });
    await saw('chosen,my żółw #1.txt,hello');

    const drag = { ...(await person.pointOf('#zone')), data: { items: [], files: [path], dragOperationsMask: 1 } };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await person.send('Input.dispatchDragEvent', { type, ...drag });
    await saw('dropped,my żółw #1.txt,hello');
  });

  test('a list and a date field open, and a click beside them only closes them', async () => {
    await t.load(`<select id=size onchange=saw(value) onblur=saw('left')><option>Small<optgroup label=Big><option>Large</select>
      <input id=day type=date onchange=saw(value)><p><button id=beneath onclick=saw('beneath')>Beneath</button>`);
    await person.click('#size');
    await person.shows('#dialog', 'Choose');
    await person.click('#beneath');
    await person.click('#size');
    await person.shows('#dialog', 'Choose');
    await person.web.press('ArrowDown');
    await person.web.press('Enter');
    await saw('Large');
    assert.deepEqual(t.site.seen, ['Large']);

    const icon = await person.pointOf('#day', 0.92);
    await person.web.clickAt(icon.x, icon.y);
    await person.shows('#dialog', 'Choose');
    await person.web.fill({ name: 'Your choice' }, '2031-03-04');
    await person.press('OK');
    await saw('2031-03-04');
  });

  test('an alert is shown; a prompt starts from its selected default, and Escape dismisses it', async () => {
    await t.load(
      '<button id=tell onclick="alert(`Wrong code`)">Tell</button><button id=ask onclick="saw(prompt(`Who?`, `def`) + `,` + prompt(`Who?`, `def`))">Ask</button>',
    );
    await person.click('#tell');
    await person.shows('#dialog', 'Wrong code');
    await person.press('OK');
    await person.click('#ask');
    await person.shows('#dialog', 'Who?');
    await person.web.type('Ada\n');
    await eventually(() => person.value('dialog.querySelector("input")?.value === "def"'));
    await person.web.press('Escape');
    await saw('Ada,null');
  });

  test('a link that asks for an HTTP sign-in gives a prompt', async () => {
    await t.load('<a id=link href=/private>Private</a>', {
      '/private': ({ headers }, response) =>
        headers.authorization === `Basic ${btoa('ada:x:ylophone')}`
          ? response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Inside</title>')
          : response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end(),
    });
    await person.click('#link');
    await person.shows('#dialog', 'Staff');
    await person.web.fill({ name: 'Username' }, 'ada');
    await person.web.fill({ name: 'Password' }, 'x:ylophone', true);
    await person.shows('#tabs', 'Inside');
  });

  test('an address that hangs is replaced by the next, or stopped', async () => {
    await t.load('<title>First</title>', { '/next': '<title>Next</title>' });
    const hang = async () => {
      t.site.requests.length = 0;
      await person.enter(`${t.site.origin}/hang`);
      await eventually(() => t.site.requests.some((url) => url.endsWith('/hang')));
    };
    await hang();
    await person.enter(`${t.site.origin}/next`);
    await person.shows('#tabs', 'Next');
    await hang();
    await person.shows('#stop', '');
    await person.press('Stop loading');
    await isIdle();
    assert.equal(await person.value('notice.textContent'), '');
    assert.equal((await t.web.currentUrl()).title, 'Next');
  });

  test('text that is cut in one field is pasted in another, and a middle click pastes nothing', async () => {
    await t.load(
      '<textarea id=from>two\nlines</textarea><textarea id=to></textarea><p id=beside onauxclick=saw("middle")>Beside',
    );
    await person.web.fill({ selector: '#address' }, 'older');
    for (const key of ['a', 'c']) await shortcut(key);
    await person.web.press('Escape');
    await person.click('#from');
    for (const key of ['a', 'x']) await shortcut(key);
    await holds('from.value === ""');
    await person.click('#to');
    await shortcut('v');
    await holds('to.value');
    const at = await person.pointOf('#beside');
    for (const type of ['mousePressed', 'mouseReleased'])
      await person.send('Input.dispatchMouseEvent', { type, ...at, button: 'middle', clickCount: 1 });
    await saw('middle');
    assert.deepEqual(await valueIn(t.web, '[from.value, to.value]'), ['', 'two\nlines']);
  });

  test('a tab with a confirm open shows its own listing, and one with unsaved changes asks before it closes', async () => {
    await t.load('<title>Other</title><button>Elsewhere</button>', {
      '/draft':
        '<title>Draft</title><button id=send onclick="confirm(`Really?`)">Send</button><script>onbeforeunload = () => true</script>',
    });
    await t.web.open(`${t.site.origin}/draft`);
    await person.click('#send');
    await person.shows('#dialog', 'Really?');
    await person.press('Other');
    await person.shows('#refs', 'Elsewhere');
    await person.press('Draft');
    await person.shows('#refs', 'Really?');
    await person.shows('#dialog', 'Really?');
    await person.press('Cancel');
    await isIdle();
    for (const [choice, left] of [
      ['#dismiss', 2],
      ['#accept', 1],
    ]) {
      await person.press('Close Draft');
      await person.shows('#dialog', 'Changes may not be saved');
      await person.web.click({ selector: choice });
      await isIdle();
      assert.equal((await t.web.tabs()).length, left);
    }
  });

  test('a download and a screenshot each get a link', async () => {
    await t.load('<a id=link download=report.html href="/say?text=<b>Figures">Report</a>');
    await person.click('#link');
    await person.shows('#saved a', 'report.html');
    await person.press('Save a screenshot');
    await person.shows('#saved a', '.png');
    const [picture, report] = await Promise.all(
      (await person.value('[...saved.children].map(String)')).map((url) => fetch(url)),
    );
    assert.deepEqual([await report.text(), report.headers.get('content-disposition')], ['<b>Figures', 'attachment']);
    assert.equal((await picture.text()).slice(1, 4), 'PNG');
    assert.equal((await fetch(`${person.panel.url}saved/99`)).status, 404);
  });

  test('Enter on a redacted address loads the real one again', async () => {
    t.web.trackRedactionSecret('xylophone77');
    await t.web.navigate(`${t.site.origin}/say?text=xylophone77`);
    await eventually(() => person.value('address.value.includes("[redacted]")'));
    t.site.requests.length = 0;
    await person.web.click({ selector: '#address' });
    await person.web.press('Enter');
    await eventually(() => t.site.requests.length);
    assert.match(t.site.requests[0], /xylophone77$/);
  });
});

test('a line that is cut, and a browser that has gone, are each named as what they are', async (context) => {
  const outside = await startOutsideBrowser();
  const agent = browser({ cdpUrl: outside.url, auditLog: false });
  await agent.open();
  const panel = await startPanel(agent);
  const sockets = [];
  const forwarder = createServer((socket) => {
    const onward = connect(new URL(panel.url).port, '127.0.0.1');
    sockets.push(socket, onward);
    pipeline(socket, onward, socket, () => {});
  });
  await once(forwarder.listen(0, '127.0.0.1'), 'listening');
  const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
  context.after(() => panel.close().finally(() => forwarder.close() && cut()));

  await t.web.navigate(panel.url.replace(/:\d+/, `:${forwarder.address().port}`));
  await t.web.waitFor({ text: 'Blank page' });
  await t.web.evaluate(
    'titles = []; new MutationObserver(() => titles.push(vacant.innerText)).observe(vacant, { subtree: true, childList: true })',
  );
  cut();
  await holds(
    'titles.some((title) => title.includes("The connection was lost")) && !document.body.matches(".offline")',
  );
  await outside.stop();
  await t.web.waitFor({ text: 'The browser has gone' });
});

describe('on a phone', () => {
  let person;
  before(async () => {
    person = await seatPerson(t.web, {
      'Emulation.setDeviceMetricsOverride': screen(390, 800, true),
      'Emulation.setTouchEmulationEnabled': { enabled: true, maxTouchPoints: 5 },
    });
    await t.load(
      `<input id=word style="font-size:40px"><input id=slider type=range value=0 style="width:600px;height:60px"><p id=rest style=height:300px><p style=height:3000px>`,
    );
  });
  after(() => person.leave());

  /** Each argument is where the fingers are next. */
  async function touch(...places) {
    for (const [at, points] of places.entries()) {
      const touchPoints = points.map((point, id) => ({ ...point, id }));
      await person.send('Input.dispatchTouchEvent', { type: at ? 'touchMove' : 'touchStart', touchPoints });
    }
    await person.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  }

  test('a keyboard that names no keys types, corrects and deletes', async () => {
    await touch([await person.pointOf('#word')]);
    await holds('document.activeElement === word');
    const unnamedKey = () =>
      person.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Unidentified', windowsVirtualKeyCode: 229 });
    for (const text of ['t', 'te', 'teh']) {
      await unnamedKey();
      await person.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
    }
    await holds('word.value === "teh"');
    await person.send('Input.insertText', { text: 'the' });
    await holds('word.value === "the"');
    await touch([await person.pointOf('#word', 0.9)]);
    await unnamedKey();
    await person.web.evaluate('document.execCommand("delete")');
    await holds('word.value === "th"');
  });

  test('a finger drags a slider, two zoom, and a swipe scrolls', async () => {
    const along = async (share) => [await person.pointOf('#slider', share)];
    await touch(await along(0.02), await along(0.3), await along(0.8));
    await holds('Math.abs(slider.value - 80) < 5');
    const { x, y } = await person.pointOf('#rest');
    const width = () => person.value('picture.getBoundingClientRect().width');
    const whole = await width();
    await touch(
      ...[20, 40, 60].map((reach) => [
        { x: x - reach, y },
        { x: x + reach, y },
      ]),
    );
    await eventually(async () => (await width()) > 2.5 * whole);
    await touch(...[0, 30, 60].map((up) => [{ x, y: y - up }]));
    await holds('scrollY > 30');
  });

  test('on its side, the view has all the room', async () => {
    await person.send('Emulation.setDeviceMetricsOverride', screen(800, 360, true));
    await eventually(() =>
      person.value('!document.querySelector("aside").checkVisibility() && room.offsetHeight > 240'),
    );
  });
});
