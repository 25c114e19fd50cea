// Saved logins. This file fetches the key and asks the host; passwords stay in Rust.

import { types } from 'node:util';
import type { Browser, LoginInfo, NewLogin } from '../../index.js';
import { addon, type Engine, type Hook, type Reply, type Vault } from './addon';
import { invalid, toJson, unwrap, unwrapThrown } from './bridge';
import { engineOf } from './browser';
import type { BrowserError } from './errors';
import { hook, whenUsed } from './hooks';

export type { LoginInfo, NewLogin };

/** Where a vault is, and one of three ways to its key. */
export interface VaultOptions {
  /** Returns a fresh copy of the 32-byte key, once for each use. The copy is zeroed, and the key is never stored. */
  keyProvider?: () => Uint8Array | Promise<Uint8Array>;
  /** Keeps the key in the system's key store, as the `intentic-browser` command does. */
  keyStore?: boolean;
  /** Keeps the key in this file, which is made along with the vault. */
  keyFile?: string;
  /** The vault's folder. By default `~/.intentic/browser/vault`. */
  dir?: string;
}

const keyHook = (keyProvider: NonNullable<VaultOptions['keyProvider']>): Hook =>
  hook(async (_: null, reply: Reply): Promise<void> => {
    const key = await keyProvider();
    if (!types.isUint8Array(key)) return reply.fail('it returned something other than bytes');
    try {
      reply.bytes(key);
    } finally {
      key.fill(0);
    }
  });

function refuseUnknown(name: string, others: object): void {
  for (const option of Object.keys(others)) throw invalid(`${name}: there is no option ${JSON.stringify(option)}.`);
}

/** Logins in one encrypted file, which several processes may share. No method returns a password. */
export class LocalCredentialVault {
  private readonly call: <T>(method: string, argument?: unknown) => Promise<T>;

  constructor(options: VaultOptions) {
    const { keyProvider, keyStore, keyFile, dir, ...others } = options ?? {};
    if ([keyProvider, keyStore === true, keyFile].filter(Boolean).length !== 1)
      throw invalid('LocalCredentialVault: give one of keyProvider, keyStore and keyFile.');
    if (keyProvider && typeof keyProvider !== 'function')
      throw invalid('LocalCredentialVault: keyProvider is wrong: expected a function.');
    refuseUnknown('LocalCredentialVault', others);
    const native = addon();
    const json = (path?: string): string => toJson('LocalCredentialVault', path ?? null);
    const vault = unwrapThrown(
      (): Vault => new native.Vault(json(dir), json(keyFile), keyProvider && keyHook(keyProvider)),
    );
    this.call = async <T>(method: string, argument: unknown = null): Promise<T> =>
      unwrap(await vault.call(method, toJson(method, argument)));
    whenUsed(this, (engine: Engine): void => engine.useVault(vault));
  }

  /** Adds a login, or replaces the one with the same origin and username, which keeps its id. */
  save(login: NewLogin): Promise<LoginInfo> {
    return this.call('save', login);
  }

  /** Every login, without its password. */
  list(): Promise<LoginInfo[]> {
    return this.call('list');
  }

  /** Resolves to whether there was such a login. */
  remove(id: string): Promise<boolean> {
    return this.call('remove', id);
  }
}

/** A login that a person has just completed. */
export interface SaveRequest {
  /** The origin of the form. */
  origin: string;
  /** Empty if the form asked for none. It comes from the page, so show it as text. */
  username: string;
  /** Whether saving replaces the password of a saved login. */
  update: boolean;
}

/** How to ask the person. */
export interface CaptureOptions {
  /** Only `true` saves the login. */
  requestSave: (request: SaveRequest) => boolean | Promise<boolean>;
  /** Hears of a failure to ask, or to read or write the vault. By default it becomes a process warning. */
  onError?: (error: BrowserError | Error) => void;
}

/** A running capture. */
export interface Capture {
  /** Stops it. A question that is still open saves nothing. */
  dispose(): Promise<void>;
}

/** Offers to save, in the browser's `vault`, each login that a person completes in its tabs. */
export function installCapture(web: Browser, options: CaptureOptions): Capture {
  const { requestSave, onError = (error: Error): void => process.emitWarning(error), ...others } = options ?? {};
  if (typeof requestSave !== 'function' || typeof onError !== 'function')
    throw invalid('installCapture: requestSave and onError have to be functions.');
  refuseUnknown('installCapture', others);
  const engine = engineOf(web);
  let installed = true;
  const ask = hook(async (message: { request?: SaveRequest }, reply: Reply): Promise<void> => {
    try {
      // Any other message is the envelope of a failure.
      const request = message.request ?? unwrap<never>({ json: JSON.stringify(message) });
      reply.text(String(installed && (await requestSave(request)) === true));
    } catch (error) {
      reply.text('false');
      onError(error as Error);
    }
  });
  unwrapThrown((): void => engine.startCapture(ask));
  return {
    async dispose(): Promise<void> {
      if (installed) engineOf(web).stopCapture();
      installed = false;
    },
  };
}
