import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { browser } from '@intentic/browser';
import { LocalCredentialVault } from '@intentic/browser/credentials';
import { failure, scratch } from './support/harness.mjs';

const keyProvider = () => Buffer.alloc(32, 7);
const ADA = { origin: 'https://example.test/login', username: 'ada', password: 'correct horse' };

/** A process that saves `count` logins, and prints each username once it is saved. */
function writer(dir, name, count) {
  const script = `
    const vault = new (require('@intentic/browser/credentials').LocalCredentialVault)({ dir: process.argv[1], keyProvider: ${keyProvider} });
    (async () => {
      for (let n = 0; n < ${count}; n++) console.log((await vault.save({ origin: 'example.test', username: '${name}-' + n, password: 'p'.repeat(2000) })).username);
    })();`;
  return spawn(process.execPath, ['-e', script, dir], {
    cwd: new URL('..', import.meta.url),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

test('logins are saved, listed and removed, as metadata', async () => {
  const dir = scratch();
  const vault = new LocalCredentialVault({ dir, keyProvider });
  assert.deepEqual(await vault.list(), []);
  const saved = await vault.save(ADA);
  assert.deepEqual(saved, { id: saved.id, origin: 'https://example.test', username: 'ada' });
  assert.deepEqual(await vault.save({ ...ADA, password: 'another' }), saved);
  assert.deepEqual(await new LocalCredentialVault({ dir, keyProvider }).list(), [saved]);
  for (const name of readdirSync(dir))
    for (const plain of ['another', 'example.test', keyProvider()])
      assert.ok(!readFileSync(join(dir, name)).includes(plain));
  assert.deepEqual([await vault.remove(saved.id), await vault.remove(saved.id), await vault.list()], [true, false, []]);
});

test('each use fetches a key and zeroes it, also when it fails', async () => {
  const given = [];
  const vault = new LocalCredentialVault({
    dir: scratch(),
    keyProvider: async () => given[given.push(new Uint8Array(given.length < 2 ? 32 : 16).fill(7)) - 1],
  });
  await vault.save(ADA);
  await vault.list();
  await failure(vault.list(), 'VAULT_KEY');
  assert.deepEqual(
    given.map((key) => key.some(Boolean)),
    [false, false, false],
  );
});

test('a wrong key, a missing key and a damaged file are told apart, and lose nothing', async () => {
  const dir = scratch();
  const vault = new LocalCredentialVault({ dir, keyProvider });
  await vault.save(ADA);
  const file = join(dir, 'logins.vault');
  const good = readFileSync(file);
  for (const wrong of [
    () => Buffer.alloc(32, 8),
    () => 'k'.repeat(32),
    () => Promise.reject(new Error('the keychain is locked')),
  ]) {
    await failure(new LocalCredentialVault({ dir, keyProvider: wrong }).save(ADA), 'VAULT_KEY');
  }
  assert.deepEqual(readFileSync(file), good);
  writeFileSync(file, good.subarray(0, -1));
  await failure(vault.save(ADA), 'VAULT_DAMAGED');
  assert.deepEqual(readFileSync(file), good.subarray(0, -1));
});

test('bad arguments are refused without the password', async () => {
  for (const options of [undefined, {}, { keyProvider, dir: 7 }, { keyProvider, folder: '.' }])
    assert.throws(() => new LocalCredentialVault(options), { code: 'INVALID_ARGUMENT' });
  assert.throws(() => browser({ vault: { keyProvider } }), { code: 'INVALID_ARGUMENT' });
  const vault = new LocalCredentialVault({ dir: scratch(), keyProvider });
  for (const login of [
    undefined,
    { ...ADA, password: 123456 },
    { ...ADA, origin: 'file:///x' },
    { ...ADA, match: 'any' },
  ]) {
    assert.doesNotMatch((await failure(vault.save(login), 'INVALID_ARGUMENT')).message, /123456|horse/);
  }
});

test("processes that write at once lose none of each other's logins, and then exit by themselves", async () => {
  const dir = scratch();
  const exits = await Promise.all(['a', 'b', 'c'].map((name) => once(writer(dir, name, 10), 'exit')));
  assert.deepEqual(
    exits.map(([code]) => code),
    [0, 0, 0],
  );
  assert.equal((await new LocalCredentialVault({ dir, keyProvider }).list()).length, 30);
});

test('a kill during writes loses no login that was reported saved, and leaves no lock', async () => {
  const dir = scratch();
  const vault = new LocalCredentialVault({ dir, keyProvider });
  const reported = [];
  for (let round = 0; round < 8; round++) {
    const child = writer(dir, round, Infinity);
    await once(
      createInterface(child.stdout).on('line', (name) => reported.push(name)),
      'line',
    );
    await sleep(round * 3);
    child.kill('SIGKILL');
    await once(child, 'close');
    const kept = new Set((await vault.list()).map(({ username }) => username));
    assert.deepEqual(
      reported.filter((name) => !kept.has(name)),
      [],
    );
  }
  assert.equal((await vault.save(ADA)).username, 'ada');
});
