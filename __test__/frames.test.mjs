import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { frameStats, STALL_MS } from '@intentic/browser';
import { failure, setUp } from './support/harness.mjs';

describe('frameStats', () => {
  test('is undefined for no intervals', () => assert.equal(frameStats([]), undefined));

  test('takes percentiles by nearest rank, to one decimal', () => {
    const intervals = Array.from({ length: 20 }, (_, index) => 20.04 - index);
    assert.deepEqual(frameStats(intervals), { frames: 20, p50Ms: 10, p95Ms: 19, maxMs: 20, meanFps: 94.9, hitches: 0 });
    assert.deepEqual(frameStats([16.67]), {
      frames: 1,
      p50Ms: 16.7,
      p95Ms: 16.7,
      maxMs: 16.7,
      meanFps: 60,
      hitches: 0,
    });
  });

  test('counts as hitches only intervals over twice the median', () =>
    assert.equal(frameStats([10, 10, 10, 20, 20.1]).hitches, 1));

  test('gives numbers when no time has passed', () => assert.equal(frameStats([0]).meanFps, 0));

  test('refuses what is not a list of numbers', () =>
    assert.throws(() => frameStats([16, NaN]), { code: 'INVALID_ARGUMENT' }));
});

describe('frames', () => {
  const t = setUp();

  test('measures count intervals and describes the display, whatever the page does to its timers', async () => {
    await t.load('<script>requestAnimationFrame = setTimeout = () => {}</script>');
    const { intervals, gpu, waitedMs, ...rest } = await t.web.frames({ count: 10, waitMs: 0, measureMs: 20_000 });
    assert.equal(intervals.filter((interval) => interval > 0).length, 10);
    assert.equal(typeof waitedMs, 'number');
    assert.deepEqual(rest, {
      ready: true,
      stalled: false,
      visibility: 'visible',
      focused: true,
      devicePixelRatio: 1,
      viewport: JSON.parse(await t.web.evaluate('[innerWidth, innerHeight]')),
    });
    assert.deepEqual(Object.keys(gpu.webgl), gpu.webgl.found ? ['found', 'vendor', 'renderer'] : ['found', 'why']);
    assert.deepEqual(
      Object.keys(gpu.webgpu),
      gpu.webgpu.found ? ['found', 'vendor', 'architecture', 'device', 'description', 'fallback'] : ['found', 'why'],
    );
    assert.equal(
      gpu.webgl.found,
      (await t.web.evaluate('!!document.createElement("canvas").getContext("webgl")')) === 'true',
    );
  });

  test('stops at measureMs', async () => {
    const { intervals, stalled } = await t.web.frames({ count: 100_000, measureMs: 200 });
    assert.ok(intervals.length < 1000 && !stalled);
  });

  test("waits for until in the page's world, across a navigation and under a strict content policy", async () => {
    const strict = (_, response) =>
      response
        .writeHead(200, { 'content-type': 'text/html', 'content-security-policy': "script-src 'unsafe-inline'" })
        .end('<script>const game = { ready: 1 }</script>');
    await t.load('<script>let asked = 0</script>', { '/game': strict });
    const { ready, untilError } = await t.web.frames({
      count: 1,
      until: 'typeof asked === "number" && ++asked === 3 && location.assign("/game"), Promise.resolve(game.ready)',
    });
    assert.equal(ready, true);
    assert.match(untilError, /ReferenceError: game is not defined/);
  });

  test('measures nothing when until stays falsy, throws or never answers', async () => {
    await t.load('<p>Idle');
    for (const until of ['0', 'NaN', '""', 'null', 'not valid', 'new Promise(() => {})', 'while (true);']) {
      const { ready, waitedMs, untilError, intervals } = await t.web.frames({ count: 1, until, waitMs: 50 });
      assert.deepEqual([ready, waitedMs >= 50, intervals.length], [false, true, 0], until);
      assert.equal(untilError?.startsWith('SyntaxError'), until === 'not valid' || undefined, untilError);
    }
  });

  test('reports a stall', async () => {
    await t.load(`<script>
      function freeze() { setTimeout(() => { for (const end = Date.now() + ${STALL_MS + 200}; Date.now() < end; ); }, 1000); return true }
    </script>`);
    assert.equal((await t.web.frames({ count: 100_000, until: 'freeze()', measureMs: 20_000 })).stalled, true);
  });

  test('refuses options out of range, and can be aborted', async () => {
    for (const options of [{ count: 0 }, { count: 1.5 }, { waitMs: -1 }, { measureMs: Infinity }, { frames: 3 }])
      await failure(t.web.frames(options), 'INVALID_ARGUMENT');
    await failure(t.web.frames({ until: 'false', signal: AbortSignal.timeout(50) }), 'ABORTED');
  });
});
