import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import { eventually, failure, namesOf, setUp } from './support/harness.mjs';

const t = setUp();
afterEach(() => t.web.emulate({}));
const valueOf = async (expression) => JSON.parse(await t.web.evaluate(expression));
const FITS = '<meta name=viewport content="width=device-width">';
const FACTS = `[matchMedia('(prefers-color-scheme: dark)').matches, matchMedia('(prefers-reduced-motion)').matches,
  navigator.language, (1.5).toLocaleString(), new Date(0).getHours(), /iPhone/.test(navigator.userAgent)]`;
const SCREEN = "[innerWidth, innerHeight, devicePixelRatio, matchMedia('(pointer: coarse)').matches]";

test('it adds up, holds in later pages, frames and tabs, and can be undone', async () => {
  const report = `${FITS}<script>saw(${FACTS})</script>`;
  await t.load(FITS);
  const own = await valueOf(`[${FACTS}, ${SCREEN}]`);
  await t.web.emulate({ device: 'iphone-15', colorScheme: 'dark', reducedMotion: true });
  await t.web.emulate({ locale: 'de_DE', timezone: 'Asia/Tokyo' });
  await t.load(`${report}<iframe src=$OTHER/report></iframe><button onclick="window.open('/report')">More</button>`, {
    '/report': report,
  });
  await t.web.click({ name: 'More' });
  await eventually(() => t.site.seen.length === 3);
  assert.deepEqual(t.site.seen, Array(3).fill('true,true,de-DE,1,5,9,true'));
  assert.deepEqual(await valueOf(SCREEN), [393, 852, 3, true]);
  await t.web.closeTab();
  await t.web.emulate({});
  await t.load(FITS);
  assert.deepEqual(await valueOf(`[${FACTS}, ${SCREEN}]`), own);
});

test('the answer is the page as it is at the new size', async () => {
  await t.load(
    `<script>onresize = () => setTimeout(() => { document.body.innerHTML = '<button>' + innerWidth }, 50)</script>`,
  );
  assert.deepEqual(namesOf(await t.web.emulate({ viewport: { width: 500, height: 400 } })), ['500']);
});

test('clicks and pictures stay right on a phone', async () => {
  await t.web.emulate({ device: 'Pixel' });
  const wide = '<div style="width:1500px;height:3000px">Wide</div>';
  for (const head of [FITS, '', FITS + wide, FITS.replace('width"', 'width,initial-scale=1"') + wide]) {
    await t.load(
      `${head}<div style="height:3000px"></div><button style="margin-left:250px;width:100px;height:40px;background:red;border:0" aria-label=Go onclick="saw('page')"></button>
      <p><iframe src=$OTHER/inner></iframe>`,
      { '/inner': `<button onclick="saw('frame')">Inner</button>` },
    );
    await t.web.click({ name: 'Go' });
    await t.web.click({ name: 'Inner' });
    assert.deepEqual(t.site.seen, ['page', 'frame'], head);
    const { png } = await t.web.screenshot('[aria-label=Go]');
    const corners =
      await valueOf(`createImageBitmap(new Blob([Uint8Array.from(atob('${png.toString('base64')}'), (c) => c.charCodeAt(0))])).then((image) => {
      const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
      canvas.drawImage(image, 0, 0);
      return [[5, 5], [image.width - 5, image.height - 5]].map(([x, y]) => canvas.getImageData(x, y, 1, 1).data.join());
    })`);
    assert.deepEqual(corners, ['255,0,0,255', '255,0,0,255'], head);
    const { width, height, cssWidth, devicePixelRatio } = await t.web.screenshot();
    assert.ok(height <= 1456 && Math.abs(width - cssWidth * devicePixelRatio) < 2, `${head} ${width} ${height}`);
  }
});

test('a place, a permission and the lack of a network reach the page', async () => {
  const granted = (name) => valueOf(`navigator.permissions.query({ name: '${name}' }).then(({ state }) => state)`);
  await t.load('');
  await t.web.emulate({ geolocation: { latitude: 52.2, longitude: 21 }, permissions: ['clipboard-read'] });
  await t.web.navigate(`${t.site.other}/say`);
  await eventually(async () => (await granted('geolocation')) === 'granted');
  assert.equal(await granted('clipboard-read'), 'granted');
  const place =
    'new Promise((done) => navigator.geolocation.getCurrentPosition(({ coords }) => done(coords.latitude)))';
  assert.equal(await valueOf(place), 52.2);
  const online = "fetch('/say').then(() => true, () => false).then((ok) => [ok, navigator.onLine])";
  await t.web.emulate({ offline: true });
  assert.deepEqual(await valueOf(online), [false, false]);
  await t.web.emulate({});
  assert.deepEqual([(await valueOf(online))[0], await granted('geolocation')], [true, 'prompt']);
});

test('what cannot be emulated is refused, and changes nothing', async () => {
  await t.load(FITS);
  const own = await valueOf(FACTS);
  for (const [wrong, told] of [
    [{ device: 'Nokia' }, /Nokia/],
    [{ timezone: 'Mars/Olympus' }, /timezone/i],
    [{ viewport: { width: 0, height: 5 } }, /viewport/],
    [{ permissions: ['camera'] }, /camera/],
    [{ permissions: ['geolocation'] }, /real place/],
  ])
    assert.match((await failure(t.web.emulate({ colorScheme: 'dark', ...wrong }), 'INVALID_ARGUMENT')).message, told);
  assert.deepEqual(await valueOf(FACTS), own);
});
