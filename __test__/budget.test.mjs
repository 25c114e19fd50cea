// The budget of a piece of work is a pure function, so it is tested with no browser and no clock.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const entryPoints = [fileURLToPath(new URL('../src/injected/probe/budget.ts', import.meta.url))];
const [{ text }] = buildSync({ entryPoints, bundle: true, format: 'esm', write: false }).outputFiles;
const { budgetOf } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

const NEVER = -Infinity;
const CAP = Infinity;
/** Work that starts at 0, unless it says otherwise, in a chain that did. */
const work = (kind, { last, ...rest } = {}) => ({
  kind,
  started: 0,
  delay: 0,
  round: 1,
  chain: { since: 0, last: { ornament: NEVER, style: NEVER, tick: NEVER, text: NEVER, request: NEVER, ...last } },
  ...rest,
});
const timer = (delay, more) => work('timer', { delay, ...more });
const request = (exchange, more) => work('request', { exchange: { host: 'own', ...exchange }, ...more });

const BLANK = {
  parsedAt: 0,
  answeredAt: 0,
  sign: 'none',
  isOwnSite: (host) => host === 'own',
  fruitOf: () => undefined,
};
const TOUCHED = { ...BLANK, touched: true };
const ANSWERED = { ...TOUCHED, answered: true };
const CROWDED = { ...ANSWERED, crowded: true };
const FULL = { ...ANSWERED, content: 'full' };
const under = (sign, more) => ({ ...ANSWERED, sign, ...more });
const knowing = (facts, fruit) => ({ ...facts, fruitOf: () => fruit });

/** The work, the facts, until when it is waited for, and whether it is then reported. */
const cases = {
  'a timer': [timer(700), ANSWERED, 1700, true],
  'a timer of a second, with no answer yet': [timer(1000), TOUCHED, 2000, true],
  'a timer of a second, after the answer': [timer(1000), ANSWERED, NEVER, false],
  'a long timer, with no answer yet': [timer(3000), TOUCHED, NEVER, true],
  'a long timer, under a sign': [timer(3000), under('worded'), 4000, true],
  'a length that never did anything': [timer(500), knowing(ANSWERED, 'none'), NEVER, false],
  'that length, after typing': [timer(500), knowing({ ...ANSWERED, typed: true }, 'none'), 1500, true],
  'that length, while nothing has changed': [timer(500), knowing(BLANK, 'none'), 1500, true],
  'housekeeping that is due soon': [timer(250), CROWDED, 1250, true],
  'housekeeping that is due later': [timer(500), CROWDED, NEVER, false],
  'a length that has brought text, among housekeeping': [timer(500), knowing(CROWDED, 'text'), 1500, true],
  'a third pause in a row': [timer(200, { round: 3, started: 400 }), ANSWERED, 1600, true],
  'a clock': [timer(50, { repeats: true, round: 2, started: 50, last: { tick: 50 } }), ANSWERED, NEVER, false],
  'a caret before its first blink': [timer(500, { repeats: true }), TOUCHED, NEVER, false],
  'a debounce that is an interval': [timer(500, { repeats: true }), { ...ANSWERED, typed: true }, 1500, true],
  'a long debounce, beside a count of letters': [timer(1500), { ...ANSWERED, typed: true }, NEVER, true],
  'a caret of timers': [timer(500, { round: 3, started: 1000, last: { style: 1000 } }), ANSWERED, NEVER, false],
  'a loop that writes': [timer(50, { round: 9, started: 400, last: { text: 400 } }), ANSWERED, 2500, true],
  'a loop that draws': [work('paint', { round: 9, started: 140, last: { style: 140 } }), ANSWERED, 2500, true],
  'an idle loop of paints': [work('paint', { round: 9, started: 140 }), BLANK, 300, false],
  'an idle loop of timers, while nothing has changed': [timer(100, { repeats: true, round: 2 }), BLANK, 2500, true],
  'a poll': [timer(100, { round: 3, started: 300, last: { request: 200 } }), ANSWERED, 1000, true],
  'a poll under a sign': [timer(100, { round: 3, started: 300, last: { request: 200 } }), under('worded'), CAP, true],
  'a timer of a full page': [timer(500), FULL, 120, false],
  'a request': [request(), ANSWERED, CAP, true],
  'a request of a full page': [request(), FULL, 2500, true],
  'one request after another': [request({}, { round: 3, started: 900 }), ANSWERED, 2500, true],
  'a request to another site': [request({ host: 'other' }), BLANK, 2500, true],
  'that, after the answer': [request({ host: 'other' }), ANSWERED, 1000, true],
  'that, under a sign': [request({ host: 'other' }), under('still'), CAP, true],
  'that, of a full page': [request({ host: 'other' }), FULL, 300, false],
  'that, of an empty page': [request({ host: 'other' }), { ...BLANK, content: 'none' }, CAP, true],
  'a beacon': [request({ host: 'other', opaque: true }), BLANK, NEVER, false],
  'a request that outlives the page': [request({ keepalive: true }), ANSWERED, 1000, true],
  'a reply': [work('reply'), BLANK, 2500, true],
  'a reply, after the answer': [work('reply'), ANSWERED, 1000, true],
  'a reply, under a sign': [work('reply'), under('worded'), CAP, true],
  'a reply that a large app may have had': [work('reply', { overtaken: true }), CROWDED, 120, false],
  'a further message, while nothing has changed': [work('maybe'), BLANK, 2500, true],
  'a further message, after the answer': [work('maybe'), ANSWERED, NEVER, false],
  'a further message, when the first brought no text': [work('maybe'), { ...ANSWERED, answeredAt: -1 }, 300, false],
  'that, from a source that goes on to no effect': [
    work('maybe', { round: 9, started: 900 }),
    { ...ANSWERED, answeredAt: -1 },
    1000,
    false,
  ],
  'that, from a source that changes digits': [
    work('maybe', { round: 2, started: 200, last: { tick: 200 } }),
    { ...ANSWERED, answeredAt: -1 },
    230,
    false,
  ],
  'that, in a large app': [work('maybe'), { ...CROWDED, answeredAt: -1 }, NEVER, false],
  'a further message, under a sign': [work('maybe'), under('still'), 2500, true],
  'a spinner': [work('sign'), under('running'), CAP, true],
  'an ellipsis by itself': [work('sign'), under('worded'), NEVER, false],
  'an ellipsis beside a running loop': [work('sign'), under('worded', { hasCarrier: true }), 2500, false],
  'a gauge by itself': [work('sign'), under('still', { hasCarrier: true }), NEVER, false],
};

for (const [what, [piece, facts, until, reported]] of Object.entries(cases))
  test(what, () => assert.deepEqual(budgetOf(piece, facts), { until, reported }));
