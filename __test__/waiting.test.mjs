import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { renderPage } from '@intentic/browser';
import { failure, namesOf, refOf, setUp } from './support/harness.mjs';

// With a cap this far off, waiting for what never ends shows as a timeout and needs no stopwatch.
const t = setUp({ settleMs: 60_000, timeoutMs: 20_000 });
const HELPERS = `<script>const done = () => add('Done'), pause = (ms) => new Promise((wake) => setTimeout(wake, ms)), get = (ms) => fetch('/say?wait=' + ms).then((it) => it.text())</script>`;
const NOISE = `<p id=clock></p><script>setInterval(() => clock.textContent = performance.now(), 15); (function spin() { requestAnimationFrame(spin) })();
  (async () => { await pause(1001); for (;;) await get(30) })(); new EventSource('/events').onmessage = () => setTimeout(() => {}, 900)</script>`;
const ARTICLE = `<h1>Done</h1><p>${'Words to read. '.repeat(60)}</p>`;
const TURNING = `<style>i { display: inline-block; width: 16px; height: 16px; border: 2px solid; animation: turn 1s linear infinite }
  @keyframes turn { to { rotate: 1turn } }</style><p id=out></p>`;
const SOCKET = '<script>const ws = new WebSocket("ws://" + location.host)</script>';
/** Runs `code` where the probe cannot see it coming, as a message from a server would. */
const unseen = (code, ms) => `AbortSignal.timeout(${ms}).onabort = () => { ${code} }`;
const script = (code, ms) => `/say?type=text/javascript&wait=${ms}&text=${encodeURIComponent(code)}`;
const worker = (code) => `new Worker(URL.createObjectURL(new Blob([${JSON.stringify(code)}])))`;

function stream(type, chunks) {
  return (_, response) => {
    response.writeHead(200, { 'content-type': type }).flushHeaders();
    let left = chunks;
    const timer = setInterval(() => (left-- > 0 ? response.write('data: x\n\n') : response.end()), 60);
    response.on('close', () => clearInterval(timer));
  };
}
const PAGES = {
  '/slow-body': stream('text/plain', 4),
  '/chat': stream('text/event-stream', 4),
  '/events': stream('text/event-stream', Infinity),
  '/next': `${HELPERS}<script>get(150).then(done)</script>`,
};

async function afterClick(handler, html = '') {
  const page = await t.load(
    `${HELPERS}<button id=go>Go</button>${html}<script>go.onclick = async () => { ${handler} }</script>`,
    PAGES,
  );
  return t.web.click(refOf(page, 'Go'));
}

function assertDone(page) {
  assert.ok(namesOf(page).includes('Done'), renderPage(page));
  assert.equal(page.pending, undefined);
}

describe('an action waits for', () => {
  const cases = {
    'microtasks': ['for (let i = 0; i < 500; i++) await 0; done()'],
    'a timer of a second': ['setTimeout(done, 1000)'],
    'a string timer': ['setTimeout("done()", 100)'],
    'timers in a row': ['await pause(300); await pause(300); await pause(300); done()'],
    'a debounce that re-arms itself': [
      'let first = true; const fire = () => first ? (first = false, setTimeout(fire, 20)) : done(); add("Typing"); setTimeout(fire, 700)',
    ],
    'an interval that ends': [
      'let n = 0; const id = setInterval(() => { go.style.width = 50 + n + "px"; if (++n == 20) { clearInterval(id); done() } }, 25)',
    ],
    'animation frames': ['for (let i = 0; i < 10; i++) await new Promise(requestAnimationFrame); done()'],
    'an idle callback': ['requestIdleCallback(done)'],
    'a scheduler on a message channel': [
      'const { port1, port2 } = new MessageChannel(); let n = 0; port1.onmessage = () => ++n < 200 ? port2.postMessage(0) : get(50).then(done); port2.postMessage(0)',
    ],
    'scheduler.postTask': ['await scheduler.postTask(() => {}, { delay: 100 }); done()'],
    'a slow body': ['await (await fetch("/slow-body")).text(); done()'],
    'a streamed body': ['for await (const _ of (await fetch("/slow-body")).body); done()'],
    'a failed request': ['await fetch("http://127.0.0.1:9").catch(() => pause(50)); done()'],
    'a slow request': ['add("Loading"); await get(2500); done()'],
    'a request to another site': ['add("Loading"); await fetch("$OTHER/say?wait=400"); done()'],
    'an XHR and what follows it': [
      'const x = new XMLHttpRequest(); x.open("GET", "/slow-body"); x.onload = () => setTimeout(done, 50); x.send()',
    ],
    'a short poll for a job': [
      'add("Working"); for (let i = 0; i < 3; i++) { await get(30); await pause(150) } done()',
    ],
    'a script, and its own request': [
      `document.head.append(Object.assign(document.createElement('script'), { src: '${script('get(100).then(done)', 150)}' }))`,
    ],
    'a module that imports another': [`await import("${script(`import "${script('', 100)}"`, 100)}"); done()`],
    'a socket that it opens': [
      'const ws = new WebSocket("ws://" + location.host); ws.onopen = () => ws.send(1); ws.onmessage = () => setTimeout(done, 50)',
    ],
    'two replies on a socket': [
      'let n = 0; ws.onmessage = () => ++n < 2 ? ws.send(2) : done(); ws.send(1)',
      '<script>const ws = new WebSocket("ws://" + location.host)</script>',
    ],
    'a result that follows an acknowledgement, though the page had changed before it asked': [
      'add("Sent"); let n = 0; ws.onmessage = () => ++n > 1 && done(); ws.send(1)',
      SOCKET.replace('host', 'host + "/twice"'),
    ],
    'a worker': [
      `const w = ${worker('onmessage = () => setTimeout(() => postMessage(1), 200)')}; w.onmessage = done; w.postMessage(1)`,
    ],
    'a burst of replies': [
      'let n = 0; w.onmessage = () => ++n === 20000 && done(); for (let i = 0; i < 20000; i++) w.postMessage(i)',
      `<script>const w = ${worker('onmessage = () => postMessage(1)')}</script>`,
    ],
    'a port held by a worker': [
      'port1.onmessage = done; port1.postMessage(1)',
      `<script>const { port1, port2 } = new MessageChannel(); ${worker('onmessage = ({ ports: [p] }) => { postMessage(0); p.onmessage = () => setTimeout(() => p.postMessage(1), 200) }')}.postMessage(0, [port2])</script>`,
    ],
    'what an observer of sizes makes of a change': [
      'await pause(5); box.style.width = "200px"',
      '<div id=box style="width:9px;height:9px"></div><script>new ResizeObserver(() => box.offsetWidth > 99 && done()).observe(box)</script>',
    ],
    'what an observer makes of something coming into view': [
      'await pause(5); gap.remove()',
      '<div id=gap style="height:3000px"></div><p id=end>End</p><script>new IntersectionObserver(([seen]) => seen.isIntersecting && done()).observe(end)</script>',
    ],
    'IndexedDB': [
      'const open = indexedDB.open(Math.random()); open.onupgradeneeded = () => open.result.createObjectStore("s"); open.onsuccess = () => { const tx = open.result.transaction("s", "readwrite"); tx.objectStore("s").put(1, 1); tx.oncomplete = done }',
    ],
    'a transition that reveals': [
      'box.style.height = "60px"',
      '<div id=box style="height:0;overflow:hidden;transition:height .3s step-end"><button>Done</button></div>',
    ],
    'a colour transition that is listened to': [
      'go.addEventListener("transitionend", done); go.style.color = "red"',
      '<style>#go{transition:color .2s}</style>',
    ],
    'a scripted animation': ['await go.animate({ opacity: [1, 0.5] }, 250).finished; done()'],
    'a curtain that is drawn aside': [
      'await veil.animate({ transform: ["none", "scaleX(0)"] }, 1200).finished; done()',
      '<div id=veil style="position:fixed;inset:50px 0 0"></div>',
    ],
    'an animation beside one that stands still': [
      'document.body.animate({ opacity: [1, 0] }, 500).playbackRate = 0; await go.animate({ opacity: [1, 0.5] }, 300).finished; done()',
    ],
    'a view transition': ['await document.startViewTransition(() => {}).finished; done()'],
    'a client-side route': ['onhashchange = () => get(80).then(done); location.hash = "next"'],
    'going back within the page': [
      'history.pushState(0, "", "?a"); onpopstate = () => get(50).then(done); history.back()',
    ],
    'a redirect, and what the new page fetches': ['location = "/go?wait=100&to=$OTHER/next"'],
    'a form that is submitted later': [
      'setTimeout(() => document.forms[0].submit(), 100)',
      '<form action=/next method=post></form>',
    ],
    'long pauses in a row': ['await pause(800); await pause(800); done()'],
    'a long poll for a job, under a sign that says so': [
      'add("Saving…"); for (let i = 0; i < 5; i++) { await get(10); await pause(250) } done()',
    ],
    'a gauge that fills': [
      'const id = setInterval(() => { if (++bar.value == 6) { clearInterval(id); done() } }, 250)',
      '<progress id=bar max=6 value=0></progress>',
    ],
    'a slow request to another site, under a spinner': [
      'go.className = "is-loading"; await fetch("$OTHER/say?wait=1700"); done()',
    ],
    'a result that is pushed, under a sign': [
      'go.textContent = "Working…"; let left = 4; events.onmessage = () => --left || (go.textContent = "Done")',
      '<script>const events = new EventSource("/events")</script>',
    ],
    'the first event of a stream, while there is nothing else': [
      'const events = new EventSource("/events"); events.onmessage = () => { events.close(); done() }',
    ],
    'events that answer a post': [
      'add("Asked"); for await (const _ of (await fetch("/chat", { method: "POST" })).body); done()',
    ],
    'a piped body': ['await (await fetch("/slow-body")).body.pipeTo(new WritableStream()); done()'],
    'a lock, and the request made under it': [
      'add("Asked"); await navigator.locks.request("session", () => get(80)); done()',
    ],
    'files and cookies': [
      'add("Asked"); const file = await (await navigator.storage.getDirectory()).getFileHandle("a", { create: true }); await (await file.createWritable()).close(); await cookieStore.set("a", "b"); done()',
    ],
    'a picture that is made and read back': [
      'add("Asked"); const canvas = document.createElement("canvas"); canvas.toBlob((blob) => Object.assign(new Image(), { onload: ({ target }) => createImageBitmap(target).then(done), src: URL.createObjectURL(blob) }))',
    ],
    'the listeners of a pane that it scrolls': [
      'pane.onscroll = () => get(50).then(done); pane.scrollTop = 90',
      '<div id=pane style="height:50px;overflow:auto"><p style=height:500px></div>',
    ],
    'a button that a transition shows late': [
      'late.style.visibility = "visible"',
      '<button id=late style="visibility:hidden;transition:visibility 0s .3s">Done</button>',
    ],
    'a transition whose end the document listens for': [
      'document.addEventListener("transitionend", done); go.style.color = "red"',
      '<style>#go{transition:color .2s}</style>',
    ],
    'timers in a row that share one callback': [
      'const later = (next) => setTimeout(next.bind(null), 200); add("Asked"); later(() => later(() => later(done)))',
    ],
    'timers in a row under zone.js': [
      'go.className = "pressed"; setTimeout(() => setTimeout(() => setTimeout(done, 200), 200), 200)',
      '<script src=/node_modules/zone.js/bundles/zone.umd.min.js></script>',
    ],
    'an interval that runs once, and its request': [
      'add("Asked"); const id = setInterval(() => { clearInterval(id); get(50).then(done) }, 300)',
    ],
    'a long timer, under a sign in another language': ['add("保存しています…"); setTimeout(done, 1200)'],
    'a spinner beside a word': [`out.innerHTML = "<i></i> Rechnen"; ${unseen('out.remove(); done()', 700)}`, TURNING],
    'a region that says that it is busy': [
      `add("Asked"); out.ariaBusy = true; ${unseen('out.ariaBusy = false; done()', 700)}`,
      '<p id=out>Rows</p>',
    ],
    'the work of a control that turns disabled': ['go.disabled = true; add("Asked"); setTimeout(done, 1200)'],
    'a loop that was running, under a sign': [
      'go.textContent = "Speichern…"; queue.push(1)',
      '<script>queue = []; setInterval(() => queue.pop() && setTimeout(() => go.textContent = "Done", 200), 200)</script>',
    ],
    'the result that follows an acknowledgement': [
      'let n = 0; w.onmessage = () => n++ && done(); w.postMessage(1)',
      `<script>const w = ${worker('onmessage = () => { postMessage(0); setTimeout(() => postMessage(1), 400) }')}</script>`,
    ],
    'its own work on a noisy page': ['await get(200); await pause(100); done()', NOISE],
  };
  for (const [what, [handler, html]] of Object.entries(cases))
    test(what, async () => assertDone(await afterClick(handler, html)));
});

describe('a transition is skipped to its end', () => {
  const BOXES = `<style>p { transition: opacity 2.4s } #quick { transition-duration: 2s }</style><p id=slow>Slow<p id=quick>Quick
    <script>const heard = []; for (const box of [slow, quick]) box.ontransitionend = () => heard.push(box.id)</script>`;
  const fade = 'slow.style.opacity = quick.style.opacity = 0.5';

  test('and the page hears each end in its turn', async () => {
    const page = await afterClick(
      `${unseen('add("Late")', 1800)}; ${fade};
      quick.addEventListener('transitionend', () => heard.push(slow.getAnimations()[0].playState));
      slow.addEventListener('transitionend', done)`,
      BOXES,
    );
    assert.deepEqual(namesOf(page), ['Go', 'Done']);
    assert.equal(await t.web.evaluate('heard.join()'), '"quick,running,slow"');
  });

  test('but not while a timer is due before the last of them', async () => {
    await afterClick(`done(); ${fade}; setTimeout(() => heard.push('timer'), 2200)`, BOXES);
    assert.equal(await t.web.evaluate('heard.join()'), '"quick,timer,slow"');
  });

  test('even a ripple, if that cancels a timer that would be pending', async () => {
    const page = await afterClick(
      `go.className = 'pressed'; const deadline = setTimeout(() => {}, 5000);
      go.ontransitionend = () => clearTimeout(deadline); wave.style.opacity = 0`,
      '<i id=wave style="pointer-events:none;transition:opacity 2s"></i><script>go.append(wave)</script>',
    );
    assert.equal(page.pending, undefined);
  });

  test('and no further than the wait would have gone', async () => {
    const page = await afterClick(
      `done(); out.style.opacity = 0.5; bar.style.width = '99px'; bar.ontransitionend = () => add('Late')`,
      '<p id=out style="transition:opacity .2s">Saved</p><p id=bar style="pointer-events:none;width:0;transition:width 2.4s"></p>',
    );
    assert.deepEqual(namesOf(page), ['Go', 'Done']);
  });

  test('only a few times, if each end starts the next', async () => {
    await afterClick(
      'setTimeout(() => {}, 9000); for (window.turns = 0; ; turns++) await go.animate({ opacity: [1, 0.5] }, 2400).finished',
    );
    assert.equal(await t.web.evaluate('turns'), '6');
  });
});

describe('an action does not wait for', () => {
  const cases = {
    'a long timer': 'setTimeout(() => go.remove(), 3000)',
    'a clock of timers': '(function tick() { go.title = Date.now(); setTimeout(tick, 1000) })()',
    'a blinking caret': 'setInterval(() => out.hidden = !out.hidden, 500)',
    'a badge that pulses': 'out.animate({ opacity: [0, 1] }, { duration: 500, iterations: Infinity })',
    'a bar that counts down to the end of a toast': `out.innerHTML = '<div role=progressbar style=position:fixed;width:99px;height:4px></div>';
      out.firstChild.animate({ transform: ['none', 'scaleX(0)'] }, 2000).onfinish = () => add('Late')`,
    'a spinner below the screen': 'out.innerHTML = "<i style=margin-top:3000px></i>"',
    'a cancelled timer': 'clearTimeout(setTimeout(() => {}, 900))',
    'a clock':
      'const p = document.body.appendChild(document.createElement("p")); setInterval(() => p.textContent = Date.now(), 50)',
    'an idle frame loop': '(function spin() { requestAnimationFrame(spin) })()',
    'an endless animation': 'go.animate({ rotate: ["0deg", "9deg"] }, { duration: 200, iterations: Infinity })',
    'an event stream': 'new EventSource("/events"); for await (const _ of (await fetch("/events")).body);',
    'beacons and images':
      'navigator.sendBeacon("/hang"); new Image().src = "/hang?image"; fetch("$OTHER/hang", { mode: "no-cors" })',
    'a name that ends in an ellipsis, beside the result':
      'document.body.insertAdjacentHTML("beforeend", "<p>Billing address…"); new EventSource("/events")',
    'a lock that is held for good': 'navigator.locks.request("leader", () => new Promise(() => {}))',
    'an aborted request': 'fetch("/hang", { signal: AbortSignal.timeout(50) }).catch(() => {})',
    'a navigation with no content': 'location = "/nothing"',
    'a navigation that the page cancels':
      'navigation.onnavigate = (event) => event.preventDefault(); location = "/next"',
  };
  // Whatever is waited for by mistake is either reported as pending, or outlasts this.
  const LATE = unseen('add("Late")', 1800);
  for (const [what, handler] of Object.entries(cases)) {
    test(what, async () => {
      const page = await afterClick(`done(); ${LATE}; ${handler}`, TURNING);
      assertDone(page);
      assert.ok(!namesOf(page).includes('Late'));
    });
  }

  test('a timer of a length that has run before to no effect', async () => {
    await afterClick('done(); setTimeout(() => window.ran = (window.ran ?? 0) + 1, 950)');
    await t.web.click({ name: 'Go' });
    assert.equal(await t.web.evaluate('ran'), '1');
  });

  test('a spinner that was turning before', async () => {
    assertDone(await afterClick('done()', `${TURNING}<i></i>${ARTICLE}`));
  });

  test('a result that only resembles a busy sign', async () => {
    for (const html of [
      '<p>Nothing found...',
      '<p class=loading-done>Result',
      '<div role=progressbar style=height:0></div>',
    ]) {
      assert.equal(
        (
          await afterClick(
            `document.body.insertAdjacentHTML('beforeend', '${html}')`,
            '<script>new EventSource("/events")</script>',
          )
        ).pending,
        undefined,
        html,
      );
    }
  });

  test('a subscription that was opened by a post, once it falls silent', async () => {
    t.site.pages.set('/silent', (_, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders(),
    );
    assert.ok(
      namesOf(
        await afterClick('done(); await (await fetch("/silent", { method: "POST" })).body.getReader().read()'),
      ).includes('Done'),
    );
  });

  test('a report to its own site that is meant to outlive the page', async () => {
    assert.ok(
      namesOf(await afterClick('done(); fetch("/hang", { method: "POST", keepalive: true })')).includes('Done'),
    );
  });

  test('a poll, which it reports', async () => {
    const page = await afterClick('done(); for (;;) { await get(20); await pause(100) }');
    assert.ok(namesOf(page).includes('Done') && page.pending.length > 0);
  });
});

describe('an action gives up on, and reports,', () => {
  const cases = {
    'a socket that does not answer': ['done(); ws.send(1)', /WebSocket/, SOCKET.replace('host', 'host + "/mute"')],
    'a long timer, while nothing has changed': ['setTimeout(done, 4000)', /a timer/],
    'a script of another site': [
      `document.head.append(Object.assign(document.createElement('script'), { src: '$OTHER/hang?script' }))`,
      /loading http:\S+\/hang/,
    ],
  };
  for (const [what, [handler, pending, html]] of Object.entries(cases))
    test(what, async () => assert.match(String((await afterClick(handler, html)).pending), pending));
});

describe('opening a page', () => {
  const cases = {
    'waits for a timer that renders it': '<h1>Shop</h1><script>setTimeout(done, 600)</script>',
    'waits for its load handler': '<img src="/say?wait=200"><script>onload = done</script>',
    'waits for a module and its request': `<script type=module src="${script('get(150).then(done)', 100)}"></script>`,
    'waits for data from another site while it is empty': '<script>fetch("$OTHER/say?wait=1200").then(done)</script>',
    'waits for its own data even when it is full': `<p>${'Words. '.repeat(200)}</p><script>get(400).then(done)</script>`,
    'follows a script that redirects': '<script>setTimeout(() => location.replace("/next"), 50)</script>',
    'follows a refresh header in its markup': '<meta http-equiv=refresh content="0;url=/next">',
    'follows a refresh after a second': '<meta http-equiv=refresh content="1; url=/next">Taking you there',
    'waits for data from another site while it says that it is loading':
      '<h1>Shop</h1><p>Loading…</p><script>fetch("$OTHER/say?wait=1400").then(done)</script>',
    'does not wait for images': `${ARTICLE}<img src=/hang><script>onload = () => {}</script>`,
    "does not wait for other sites' scripts, frames and requests": `${ARTICLE}<script async src=$OTHER/hang></script><iframe src=$OTHER/hang?frame></iframe><script>fetch('$OTHER/hang?fetch')</script>`,
    'does not wait for its noise': ARTICLE + NOISE,
  };
  for (const [what, html] of Object.entries(cases))
    test(what, async () => assertDone(await t.load(HELPERS + html, PAGES)));
});

describe('at the cap', () => {
  const stuck = async (handler) =>
    t.web.click(refOf(await t.load(`<button onclick="${handler}">Go</button>`), 'Go'), { timeoutMs: 1500 });

  test('a request is pending, and the rendering says so', async () => {
    assert.match(renderPage(await stuck("fetch('/hang?token=1')")), /Still pending: a request to http:\S+\/hang\./);
  });

  test('a page that still shows that it is working is pending', async () => {
    assert.deepEqual((await stuck('this.ariaBusy = true')).pending, ['the page, which shows that it is working']);
  });

  test('a document that never ends is pending, and does not hold up actions on it', async () => {
    t.site.pages.set('/endless', (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).write('<input aria-label=Early>'.padEnd(2000)),
    );
    const page = await t.web.navigate(`${t.site.origin}/endless`, { timeoutMs: 1500 });
    assert.deepEqual(page.pending, ['the rest of the document']);
    assert.equal((await t.web.fill(refOf(page, 'Early'), 'x')).elements[0].value, 'x');
  });

  test('a navigation is pending, and the next one works', async () => {
    const page = await stuck("location = '/hang'");
    assert.deepEqual([namesOf(page), /navigation/.test(page.pending)], [['Go'], true]);
    assert.deepEqual(namesOf(await t.load('<button>Next</button>')), ['Next']);
  });
});

test('settleAfterAction waits for what evaluate started', async () => {
  await t.load(HELPERS);
  await t.web.evaluate('void get(200).then(done)');
  assertDone(await t.web.settleAfterAction());
});

test('settleAfterAction waits for a script that evaluate added', async () => {
  await t.load(HELPERS);
  await t.web.evaluate(
    `void document.head.append(Object.assign(document.createElement('script'), { src: '${script('done()', 400)}' }))`,
  );
  assertDone(await t.web.settleAfterAction());
});

test('waitFor covers what nothing caused', async () => {
  await t.load(
    `${HELPERS}<p id=note>Busy</p><iframe src=$OTHER/inner></iframe><script>setTimeout(() => { note.remove(); setTimeout(() => location = '/next', 1100) }, 1400)</script>`,
    { ...PAGES, '/inner': '<script>setTimeout(add, 1100, "Ready")</script>' },
  );
  assert.ok(namesOf(await t.web.waitFor({ text: 'ready' })).includes('Ready'));
  await t.web.waitFor({ gone: 'Busy' });
  assertDone(await t.web.waitFor({ url: '/next', target: { name: 'Done' } }));
  assert.match(
    (await failure(t.web.waitFor({ text: 'Never', timeoutMs: 300 }), 'TIMEOUT')).message,
    /the text "Never" to appear/,
  );
});
