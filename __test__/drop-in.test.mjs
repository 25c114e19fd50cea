// What intentic-machine, which used the TypeScript package of this name, relies on.

import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { consoleEntryOf, SNAPSHOT_SCRIPT } from '@intentic/browser';
import { ROOT } from '../scripts/commands.mjs';
import { execute, installFromTarballs } from './support/consumer.mjs';
import { isolated } from './support/harness.mjs';
import { startSite } from './support/site.mjs';

const STRICTEST = {
  strict: true,
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noPropertyAccessFromIndexSignature: true,
  noImplicitOverride: true,
  noImplicitReturns: true,
  isolatedModules: true,
  composite: true,
  skipLibCheck: true,
  module: 'nodenext',
  target: 'es2024',
};

test('a program with its compiler settings and its way of calling compiles and runs', async (context) => {
  const [{ project }, site] = await Promise.all([installFromTarballs(), startSite()]);
  context.after(() => site.close());
  site.pages.set(
    '/',
    `<title>Shop</title><input id=item aria-label=Item><button onclick="saw(item.value); console.warn(1); add('Undo')">Order</button>`,
  );
  copyFileSync(join(project, 'device-agent.ts'), join(project, 'agent.mts'));
  const compilerOptions = { ...STRICTEST, types: ['node'], typeRoots: [join(ROOT, 'node_modules/@types')] };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['agent.mts'] }));
  const compiled = execute(project, [process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc')]);
  assert.equal(await compiled.catch((error) => error.stdout || error), '');

  const JOB = JSON.stringify({ url: site.origin, options: isolated(site) });
  const { clicked, text, ...rest } = JSON.parse(await execute(project, [process.execPath, 'agent.mjs'], { JOB }));
  assert.match(clicked, /\] button "Undo"/);
  assert.match(text, /Order/);
  assert.deepEqual(site.seen, ['tea', 'tea']);
  assert.deepEqual(rest, {
    levels: ['warning', 'warning'],
    cap: 1000,
    entry: { at: 7, level: 'log', source: 'console', text: 'x' },
    pictures: ['the visible page', 'PNG'],
    value: '42',
    frames: [3, []],
    title: 'Shop',
    refused: 'string',
  });
});

test('SNAPSHOT_SCRIPT can stand inside a template literal', () => {
  assert.doesNotMatch(SNAPSHOT_SCRIPT, /`/);
  assert.doesNotThrow(() => new Function(`return ${SNAPSHOT_SCRIPT}`));
});

test('consoleEntryOf reads the events that log something, and no other', () => {
  const stackTrace = { callFrames: [{ url: 'http://a.test/app.js', lineNumber: 8 }] };
  const args = [
    { type: 'string', value: 'got %s' },
    { type: 'number', unserializableValue: 'NaN' },
  ];
  const exception = { type: 'object', subtype: 'error', description: 'Error: no' };
  for (const [method, params, expected] of [
    [
      'Runtime.consoleAPICalled',
      { type: 'assert', timestamp: 3, args, stackTrace },
      [3, 'error', 'console', 'got NaN', 'http://a.test/app.js:9'],
    ],
    [
      'Runtime.consoleAPICalled',
      { args: [{ type: 'string', value: 'é'.repeat(2003) }] },
      [7, 'log', 'console', `${'é'.repeat(2000)}… (3 more characters)`],
    ],
    [
      'Runtime.exceptionThrown',
      { exceptionDetails: { text: 'Uncaught', exception } },
      [7, 'error', 'exception', 'Uncaught Error: no'],
    ],
    [
      'Log.entryAdded',
      { entry: { source: 'network', level: 'verbose', text: 'Slow' } },
      [7, 'debug', 'network', 'Slow'],
    ],
    ['Runtime.executionContextsCleared', {}, [7, 'info', 'page', 'A new document was loaded.']],
    ['Log.entryAdded', {}, []],
    ['Page.loadEventFired', {}, []],
  ]) {
    assert.deepEqual(Object.values(consoleEntryOf(method, params, 7) ?? {}), expected);
  }
});
