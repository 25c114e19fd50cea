import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { browser } from '@intentic/browser';
import { browserTools } from '@intentic/browser/tools';
import { failure, isolated, setUp } from './support/harness.mjs';

const t = setUp();
const RED = '255,0,0';
const gap = (height) => `<div style="height:${height}px"></div>`;
const red = (style) => `<div id=t style="background:red;${style}"></div>`;

/** The share of a picture's pixels that have this colour. */
const shareOf = async (colour, { png }, web = t.web) =>
  Number(
    await web.evaluate(`createImageBitmap(new Blob([Uint8Array.from(atob('${png.toString('base64')}'), (c) => c.charCodeAt(0))])).then((image) => {
      const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
      canvas.drawImage(image, 0, 0);
      const pixels = new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer);
      const [wanted] = new Uint32Array(Uint8Array.of(${colour}, 255).buffer);
      return pixels.filter((pixel) => pixel === wanted).length / pixels.length;
    })`),
  );

test('a picture suits a model, and a long page comes in legible parts', async () => {
  await t.load(`${gap(11_900)}${red('height:100px')}`);
  const whole = await t.web.screenshot({ fullPage: true });
  assert.ok(whole.height <= 1456 && whole.height > 1400 && whole.cssHeight > 12_000, String(whole.height));
  assert.ok(Math.abs(whole.height / whole.devicePixelRatio - whole.cssHeight) < 10);
  const { parts, width, height, cssWidth } = await t.web.screenshot({ part: 1 });
  assert.ok(width === cssWidth && width * height <= 1_150_000);
  assert.ok((await shareOf(RED, await t.web.screenshot({ part: parts }))) > 0.05);
  await failure(t.web.screenshot({ part: parts + 1 }), 'INVALID_ARGUMENT');
  const tool = browserTools(t.web).find(({ name }) => name === 'browser_screenshot');
  assert.match(await tool.run({ fullPage: true }), new RegExp(`part 1 of ${parts}; go on with part 2`));
});

test("the whole page includes an app's pane, which is then put back", async () => {
  for (const shell of ['height:100vh;overflow:hidden', 'position:fixed;inset:0']) {
    await t.load(`<body style="margin:0;overflow:hidden"><div style="${shell};display:flex;flex-direction:column"><h1>Mail</h1>
      <main id=pane style="flex:1;overflow:auto">${gap(3000)}${red('height:300px')}</main></div><script>pane.scrollTop = 500</script>`);
    const layout = () => t.web.evaluate('[pane.scrollTop, pane.clientHeight, scrollY]');
    const before = await layout();
    assert.ok((await shareOf(RED, await t.web.screenshot({ fullPage: true }))) > 0.08, shell);
    assert.equal(await layout(), before);
  }
});

test('the whole page includes images that load on sight', async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" style="background:red"/>';
  const address = `/say?${new URLSearchParams({ type: 'image/svg+xml', text: svg, wait: 200 })}`;
  for (const image of [`loading=lazy src="${address}"`, `data-src="${address}&n=2"`]) {
    await t.load(`${gap(8000)}<img id=t ${image} width=1000 height=500><script>
      new IntersectionObserver(([{ isIntersecting }]) => { if (isIntersecting) t.src ||= t.dataset.src }).observe(t)</script>`);
    assert.ok((await shareOf(RED, await t.web.screenshot({ fullPage: true }))) > 0.03, image);
    assert.equal(await t.web.evaluate('scrollY'), '0');
  }
});

test("an element's picture is all of it, and nothing else", async () => {
  const bar = (position) =>
    `<header style="position:${position};top:0;width:100%;height:80px;background:blue"></header>`;
  for (const html of [
    `<div style="height:200px;overflow:auto">${gap(300)}${red('height:600px')}${gap(300)}</div><p>After`,
    `<div style="width:300px;overflow:auto">${red('height:50px;width:900px')}</div>`,
    `${bar('sticky')}${gap(500)}${red('height:100px')}${gap(3000)}<script>scrollTo(0, 2000)</script>`,
    `${bar('fixed')}${gap(500)}${red('height:1200px;width:300px')}${gap(3000)}<script>scrollTo(0, 2000)</script>`,
    `<html dir=rtl><div style="width:3000px">${red('height:50px;width:80px')}</div>`,
    `<html dir=rtl><div style="width:3000px">${red('height:50px;width:80px;margin-right:2000px')}</div>`,
    `<html dir=rtl>${red('height:1200px;width:80px')}${gap(3000)}`,
  ]) {
    await t.load(html);
    assert.equal(await shareOf(RED, await t.web.screenshot('#t')), 1, html);
  }
});

test("pictures are right under the browser's zoom", async (context) => {
  const options = isolated(t.site, { args: ['--force-device-scale-factor=2'] });
  mkdirSync(join(options.profileDir, 'Default'), { recursive: true });
  const partition = { default_zoom_level: { x: Math.log(1.5) / Math.log(1.2) } };
  writeFileSync(join(options.profileDir, 'Default/Preferences'), JSON.stringify({ partition }));
  const web = browser(options);
  context.after(() => web.close());
  t.site.pages.set('/zoomed', `${gap(2000)}${red('margin-left:500px;width:60px;height:40px')}${gap(2000)}`);
  await web.open(`${t.site.origin}/zoomed`);
  const element = await web.screenshot('#t');
  assert.deepEqual([element.width, element.height, await shareOf(RED, element, web)], [180, 120, 1]);
  const visible = await web.screenshot();
  assert.ok(visible.width * visible.height <= 1_150_000 && (await shareOf(RED, visible, web)) > 0.004);
});

test('refs are drawn only on what is on top', async () => {
  const marked = async (html) => (await t.load(html), shareOf('214,0,110', await t.web.screenshot({ annotate: true })));
  const cover = (style) => `<button>Under</button><div style="position:absolute;inset:0;height:90px;${style}"></div>`;
  assert.ok((await marked(cover(''))) > 0);
  assert.ok((await marked('<button disabled style="pointer-events:none">Off</button>')) > 0);
  assert.equal(await marked(cover('background:white')), 0);
});
