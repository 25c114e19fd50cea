// `localhost` stands for a forbidden host and 127.0.0.1 for an allowed one. Both are this machine.

import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, test } from 'node:test';
import { browser } from '@intentic/browser';
import { eventually, failure, isolated, namesOf, refOf, setUp } from './support/harness.mjs';

const reachedOther = (t) => t.site.requests.filter((request) => request.startsWith('localhost'));

describe('by default', () => {
  const t = setUp();

  test('only web addresses can be opened', async () => {
    for (const url of [
      'file:///',
      'chrome://version',
      'javascript:1',
      'data:text/html,x',
      `view-source:${t.site.origin}`,
    ]) {
      assert.match(
        (await failure(t.web.navigate(url), 'POLICY_BLOCKED')).hint +
          (await failure(t.web.open(url), 'POLICY_BLOCKED')).message,
        /allowSchemes/,
      );
    }
  });

  test('a running browser without a guard is not adopted under a policy', async () => {
    await t.web.open();
    await failure(browser({ ...t.options, policy: { blockHosts: ['localhost'] } }).open(), 'PROFILE_LOCKED');
  });

  test('allowSchemes adds more', async () => {
    const web = browser({ ...t.options, policy: { allowSchemes: ['data'] } });
    assert.deepEqual(namesOf(await web.navigate('data:text/html,<button>Here</button>')), ['Here']);
    await web.close();
  });

  test('an entry that cannot be understood is an error at once', () => {
    assert.throws(() => browser({ policy: { blockHosts: ['not a host'] } }), {
      code: 'INVALID_ARGUMENT',
      message: /not a host/,
    });
  });
});

for (const [rule, policy] of [
  ['blockHosts', { blockHosts: ['HTTP://LocalHost./path'] }],
  ['allowHosts', { allowHosts: ['127.0.0.1'] }],
]) {
  describe(`under ${rule}`, () => {
    const t = setUp({ policy });

    test('a navigation is refused by name, however it starts', async () => {
      const page = await t.load('<a href=$OTHER/say>Link</a><a href="/go?to=$OTHER/say">Redirect</a>');
      const starts = [
        () => t.web.navigate(`${t.site.other}/say`),
        () => t.web.navigate(`${t.site.origin}/go?to=${t.site.other}/say`),
        () => t.web.click(refOf(page, 'Link')),
        () => t.web.click(refOf(page, 'Redirect')),
      ];
      for (const start of starts) assert.match((await failure(start(), 'POLICY_BLOCKED')).message, new RegExp(rule));
      assert.deepEqual([(await t.web.currentUrl()).url, reachedOther(t)], [page.url, []]);
    });

    test('nothing else gets through, and the refusal shows in events', async () => {
      const attempt = (what) =>
        `fetch('${t.site.other}/${what}').catch(() => fetch('${t.site.origin}/saw?what=${what}'))`;
      const code = (text) => `/say?type=text/javascript&text=${encodeURIComponent(text).replaceAll("'", '%27')}`;
      const page =
        await t.load(`<iframe src=$OTHER/frame></iframe><img src=$OTHER/image onerror="saw('image')"><a href=$OTHER/popup target=_blank>Popup</a><script>${attempt('fetch')};
        new Worker('${code(attempt('worker'))}'); navigator.serviceWorker.register('${code(attempt('service'))}'); new WebSocket('ws://localhost:${t.site.port}').onerror = () => saw('socket')</script>`);
      assert.match(page.events.join(), new RegExp(rule));
      await eventually(() => t.site.seen.length === 5);
      await failure(t.web.click(refOf(page, 'Popup')), 'POLICY_BLOCKED');
      assert.deepEqual([(await t.web.currentUrl()).url, reachedOther(t)], [page.url, []]);
    });

    test('a server that is down is still named as the cause', async () => {
      const server = createServer();
      await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
      const { port } = server.address();
      await new Promise((closed) => server.close(closed));
      assert.match((await failure(t.web.navigate(`127.0.0.1:${port}`), 'NAVIGATION_FAILED')).message, /refused/);
    });
  });
}

describe('a proxy', () => {
  const t = setUp();

  test('carries what the policy allows, with its password', async () => {
    const tunnels = [];
    const proxy = createServer().on('connect', (request, client) => {
      tunnels.push([request.url, request.headers['proxy-authorization']]);
      const upstream = connect(t.site.port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      client
        .on('error', () => {})
        .pipe(upstream)
        .on('error', () => {})
        .pipe(client);
    });
    await new Promise((listening) => proxy.listen(0, '127.0.0.1', listening));
    const web = browser(
      isolated(t.site, {
        proxy: `http://ada:tea@127.0.0.1:${proxy.address().port}`,
        policy: { allowHosts: ['127.0.0.1'] },
      }),
    );
    await web.navigate(`${t.site.origin}/say?text=Through`);
    assert.equal(await web.text(), 'Through');
    await web.close();
    proxy.close();
    assert.deepEqual(tunnels[0], [`127.0.0.1:${t.site.port}`, `Basic ${btoa('ada:tea')}`]);
  });
});
