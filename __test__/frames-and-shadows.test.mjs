import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failure, namesOf, refOf, setUp } from './support/harness.mjs';

const t = setUp();
const FORM = `<div style="height:400px"></div><input aria-label=Note id=note><button onclick="saw(note.value); fetch('/say?wait=60').then(() => add('Sent'))">Send</button>`;
const SPACE = '<div style="height:2000px"></div>';

const framings = {
  'a same-site frame': '<iframe src=/form></iframe>',
  'a cross-site frame far down': `${SPACE}<iframe src=$OTHER/form></iframe>${SPACE}`,
  'a frame in a cross-site frame': `<iframe width=500 height=400 src=$OTHER/middle></iframe>`,
  'a padded and scaled frame':
    '<iframe style="padding:40px;border:15px solid;scale:.6;transform-origin:0 0;margin:50px" src=/form></iframe>',
  'a padded and scaled cross-site frame':
    '<iframe style="padding:40px;border:15px solid;scale:.6;margin:50px" src=$OTHER/form></iframe>',
  'a frame taller than the viewport': '<iframe height=3000 src=$OTHER/tall></iframe>',
  'a sandboxed frame': '<iframe sandbox=allow-scripts src=/form></iframe>',
  'a frameset': '<frameset rows=20%,80%><frame src=/say><frame src=$OTHER/form></frameset>',
  'an object': '<object data=/form type=text/html></object>',
  'a frame in a closed shadow root':
    '<p id=host></p><script>host.attachShadow({ mode: "closed" }).innerHTML = "<iframe src=$OTHER/form></iframe>"</script>',
};
for (const [where, html] of Object.entries(framings)) {
  test(`fills, clicks and waits in ${where}`, async () => {
    const page = await t.load(html, {
      '/form': FORM,
      '/tall': SPACE + FORM,
      '/middle': '<p>Middle</p><iframe src=$ORIGIN/form></iframe>',
    });
    await t.web.fill(refOf(page, 'Note'), 'tea');
    await t.web.type('s');
    assert.ok(namesOf(await t.web.click(refOf(page, 'Send'))).includes('Sent'));
    assert.deepEqual(t.site.seen, ['teas']);
  });
}

test('lists frames in document order, and leaves hidden ones out', async () => {
  const page = await t.load(
    '<button>1</button><iframe srcdoc="<button>2</button>"></iframe><button>3</button><iframe src=$OTHER/four></iframe><iframe hidden src=/four></iframe><button>5</button>',
    { '/four': '<button>4</button>' },
  );
  assert.deepEqual(namesOf(page), ['1', '2', '3', '4', '5']);
  const middle = await t.web.snapshot({ offset: 1, limit: 3 });
  assert.deepEqual([namesOf(middle), middle.omitted], [['2', '3', '4'], { above: 1, below: 1 }]);
  assert.deepEqual(namesOf(await t.web.snapshot({ find: '4' })), ['4']);
});

test('a frame that forbids scripts is listed, and its box is ticked once', async () => {
  const page = await t.load('<iframe sandbox srcdoc="<input type=checkbox aria-label=Box>"></iframe>');
  assert.equal((await t.web.click(refOf(page, 'Box'))).elements[0].value, 'checked');
});

test('a frame that changes process keeps working, and its old refs go stale', async () => {
  const page = await t.load('<iframe src=/one></iframe>', {
    '/one': '<a href="$OTHER/two?wait=100">Away</a>',
    '/two': '<a href=$ORIGIN/one>Home</a>',
  });
  const away = await t.web.click(refOf(page, 'Away'));
  await failure(t.web.click(refOf(page, 'Away')), 'STALE_REF');
  assert.notEqual(refOf(await t.web.click(refOf(away, 'Home')), 'Away'), refOf(page, 'Away'));
});

test('a click does not pass through what covers the frame', async () => {
  const page = await t.load(
    '<iframe src=$OTHER/form></iframe><div style="position:fixed;inset:0" onclick="saw(`veil`)"></div>',
    { '/form': FORM },
  );
  await failure(t.web.click(refOf(page, 'Send')), 'COVERED');
  assert.deepEqual(t.site.seen, []);
});

test('waits for a new frame, and for an answer from another frame', async () => {
  const page = await t.load(
    `<button onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src=$OTHER/widget?wait=150></iframe>')">Embed</button>
    <button onclick="frames[0].postMessage('', '*')">Ask</button><script>onmessage = () => setTimeout(add, 50, 'Answered')</script>`,
    {
      '/widget': `<script>fetch('/say?wait=80').then(() => add('Widget')); onmessage = () => setTimeout(() => parent.postMessage('', '*'), 100)</script>`,
    },
  );
  assert.ok(namesOf(await t.web.click(refOf(page, 'Embed'))).includes('Widget'));
  assert.ok(namesOf(await t.web.click(refOf(page, 'Ask'))).includes('Answered'));
});

test('a frame that removes itself when clicked is no error', async () => {
  const page = await t.load(
    '<iframe id=f src=$OTHER/consent></iframe><script>onmessage = () => { f.remove(); add("Gone") }</script>',
    { '/consent': `<button onclick="parent.postMessage('', '*')">Agree</button>` },
  );
  assert.deepEqual(namesOf(await t.web.click(refOf(page, 'Agree'))), ['Gone']);
});

const BUTTON = `<button onclick=saw('hit')><slot></slot></button>`;
const shadows = {
  'an open root': `<p id=host>It</p><script>host.attachShadow({ mode: 'open' }).innerHTML = "${BUTTON}"</script>`,
  'a closed root': `<p id=host>It</p><script>host.attachShadow({ mode: 'closed' }).innerHTML = "${BUTTON}"</script>`,
  'a declarative open root': `<div><template shadowrootmode=open>${BUTTON}</template>It</div>`,
  'a declarative closed root': `<div><template shadowrootmode=closed>${BUTTON}</template>It</div>`,
  'nested closed roots': `<div><template shadowrootmode=closed><span><template shadowrootmode=closed>${BUTTON}</template><b>It</b></span></template></div>`,
};
for (const [where, html] of Object.entries(shadows)) {
  test(`lists, reads and clicks in ${where}`, async () => {
    await t.web.click(refOf(await t.load(html), /button "It"/));
    assert.deepEqual(t.site.seen, ['hit']);
    assert.equal(await t.web.text(), 'It');
  });
}
