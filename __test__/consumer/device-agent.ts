// A program in the manner of intentic-machine: it keeps no action's result, settles, looks again, and shows the look.

import { browser, BrowserError, CONSOLE_CAP, consoleEntryOf, frameStats, renderPage } from '@intentic/browser';
import type { Browser, ConsoleEntry, ConsoleLevel, ConsoleRead, FramesOptions, PageShot } from '@intentic/browser';

const { url, options } = JSON.parse(process.env['JOB'] ?? '{}');
const web: Browser = browser(options);

async function after(action: Promise<unknown>): Promise<string> {
  await action;
  await web.settleAfterAction();
  return renderPage(await web.snapshot());
}

const refNamed = (page: string, name: string): string =>
  new RegExp(`\\[(e\\d+)\\] \\w+ "${name}"`).exec(page)?.[1] ?? '';
const picture = (selector: string | undefined): Promise<PageShot> => web.screenshot(selector);

const opened = renderPage(await web.open(url));
await after(web.fill(refNamed(opened, 'Item'), 'tea', false));
const clicked = await after(web.click(refNamed(opened, 'Order')));
await after(web.press('Return'));

const log: ConsoleRead = await web.console();
const levels: ConsoleLevel[] = log.entries.filter(({ source }) => source === 'console').map(({ level }) => level);
const unplaced: ConsoleEntry = { at: 0, level: 'log', source: 'console', text: 'x', where: undefined };
const timing = (until: string | undefined): FramesOptions => ({ count: 3, until, waitMs: 50, measureMs: 60_000 });
const [tab] = await web.tabs();

console.log(
  JSON.stringify({
    clicked,
    levels,
    cap: CONSOLE_CAP,
    entry: consoleEntryOf('Runtime.consoleAPICalled', { args: [{ type: 'string', value: unplaced.text }] }, 7),
    text: await web.text(),
    pictures: [(await picture(undefined)).what, (await picture('#item')).png.subarray(1, 4).toString()],
    value: await web.evaluate('6 * 7', 5000),
    frames: [
      frameStats((await web.frames(timing(undefined))).intervals)?.frames,
      (await web.frames(timing('0'))).intervals,
    ],
    title: (await web.selectTab(tab?.id ?? '')).title,
    refused: await web.click('e999').catch((error: unknown) => error instanceof BrowserError && typeof error.hint),
  }),
);
await web.close();
