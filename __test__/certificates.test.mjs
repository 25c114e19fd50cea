import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { browser } from '@intentic/browser';
import { without } from './support/desktop.mjs';
import { failure, isolated, scratch } from './support/harness.mjs';

describe('a site whose certificate is from an unknown authority', { skip: without('openssl') }, () => {
  const folder = scratch();
  const file = (name) => join(folder, name);
  const args = ['--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  const options = isolated({ origin: 'http://127.0.0.1' }, { args });
  let server;
  const at = (host) => `https://${host}:${server.address().port}/`;

  before(async () => {
    const make = (words) =>
      execFileSync('openssl', `req -x509 -newkey rsa:2048 -nodes ${words}`.split(' '), {
        cwd: folder,
        stdio: 'ignore',
      });
    make('-subj /CN=Root -keyout ca.key -out ca.pem');
    make(
      '-subj /CN=Shop -keyout key -out cert -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:shop.test -addext basicConstraints=CA:false',
    );
    const keys = { key: readFileSync(file('key')), cert: readFileSync(file('cert')) };
    server = createServer(keys, (_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<title>Shop</title>'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });
  after(() => server.close());

  async function assertOpens(policy, opened, refused, meanwhile) {
    const web = browser({ ...options, policy });
    try {
      for (const host of opened) assert.equal((await web.navigate(at(host))).title, 'Shop');
      const { message, hint } = await failure(web.navigate(at(refused)), 'NAVIGATION_FAILED');
      assert.match(`${message} ${hint}`, /certificate is not valid.*trustHosts/);
      await meanwhile?.();
    } finally {
      await web.close();
    }
  }

  test('opens under a host that the caller trusts', () =>
    assertOpens({ trustHosts: ['other.test'] }, ['other.test', '127.0.0.1'], 'shop.test'));

  test('opens under its own name with the authority trusted, in a browser that is not shared', () =>
    assertOpens({ trustCertificates: [file('ca.pem')] }, ['shop.test'], 'other.test', () =>
      failure(browser(options).open(), 'PROFILE_LOCKED'),
    ));

  test('otherwise opens only on loopback, whatever the profile trusted before', () =>
    assertOpens({}, ['127.0.0.1'], 'shop.test'));

  test('a certificate is read however it was saved, and a key is not one', () => {
    const pem = readFileSync(file('ca.pem'), 'utf8');
    const trusting = (bytes, more) => {
      writeFileSync(file('saved'), bytes);
      return () => browser({ ...options, ...more, policy: { trustCertificates: [file('saved')] } });
    };
    const crlf = `\ufeff${pem.replaceAll('\n', '\r\n')}`;
    for (const bytes of [new X509Certificate(pem).raw, crlf, Buffer.from(crlf, 'utf16le')])
      assert.doesNotThrow(trusting(bytes));
    assert.throws(trusting(readFileSync(file('ca.key'))), { code: 'INVALID_ARGUMENT' });
    assert.throws(trusting(pem, { cdpUrl: '127.0.0.1:1' }), { code: 'UNSUPPORTED' });
  });
});
