// Follows work that the browser does off the page's thread, and that ends in a promise or a callback.

import { begin, cancel, currentCause, enter, finish, ledger, type Kind, type Work } from './ledger';
import { apply, listen, prototypeOf, then, wrap, type Passed } from './natives';
import { progress } from './progress';

const NativePromise = Promise;
const PROMISED: Record<string, string[]> = {
  Blob: ['text', 'arrayBuffer', 'bytes'],
  Cache: ['match', 'matchAll', 'put', 'keys', 'delete'],
  CacheStorage: ['open', 'match', 'keys', 'has'],
  Clipboard: ['writeText', 'write'],
  CookieStore: ['get', 'getAll', 'set', 'delete'],
  FileSystemDirectoryHandle: ['getFileHandle', 'getDirectoryHandle', 'removeEntry'],
  FileSystemFileHandle: ['getFile', 'createWritable'],
  FileSystemWritableFileStream: ['write'],
  OffscreenCanvas: ['convertToBlob'],
  Permissions: ['query'],
  Scheduler: ['postTask', 'yield'],
  StorageManager: ['estimate', 'getDirectory'],
  SubtleCrypto: [
    'digest',
    'sign',
    'verify',
    'encrypt',
    'decrypt',
    'importKey',
    'exportKey',
    'generateKey',
    'deriveKey',
    'deriveBits',
  ],
  WritableStream: ['close'],
};

/** The page gets a derived promise: a handler on the original would hide its unhandled rejection. */
export function follow(
  promise: unknown,
  work: Work | undefined,
  inspect?: (value: Passed, work: Work) => void,
): unknown {
  if (!(promise instanceof NativePromise)) {
    cancel(work);
    return promise;
  }
  return then(
    promise,
    (value: unknown): unknown => {
      if (work) inspect?.(value, work);
      enter(work);
      return value;
    },
    (reason: unknown): never => {
      enter(work);
      throw reason;
    },
  );
}

export function followPromised(owner: object | undefined, name: string, start: () => Work | undefined): void {
  wrap(owner, name, (native: Passed, self: unknown, args: Passed[]): unknown =>
    follow(apply(native, self, args), ledger.armed ? start() : undefined),
  );
}

function followCallback(owner: string, name: string, kind: Kind): void {
  wrap(prototypeOf(owner), name, (native: Passed, self: unknown, args: Passed[]): unknown => {
    const at = args.findIndex((each: unknown): boolean => typeof each === 'function');
    const callback = args[at];
    if (callback) {
      args[at] = function (this: unknown): unknown {
        enter(work);
        return apply(callback, this, arguments);
      };
    }
    const result: unknown = apply(native, self, args);
    const work: Work | undefined = callback && begin(kind, `${owner}.${name}`);
    return result;
  });
}

/** An image that a script loads out of sight is a step in its work, as in making the preview of an upload. */
function followImages(): void {
  wrap(
    HTMLImageElement.prototype,
    'src',
    (native: Passed, self: HTMLImageElement, args: Passed[]): unknown => {
      const result: unknown = apply(native, self, args);
      if (progress.loading || !currentCause()) return result;
      void then(
        NativePromise.resolve(),
        (): void => {
          const local = /^(blob|data):/.test(self.src);
          const work =
            !self.isConnected &&
            !self.complete &&
            (local || (self.onload && self.src.startsWith(`${location.origin}/`)))
              ? begin(local ? 'task' : 'maybe', 'an image')
              : undefined;
          if (work) for (const type of ['load', 'error']) listen(self, type, (): void => finish(work), true);
        },
        (): void => {},
      );
      return result;
    },
    'set',
  );
}

export function followTasks(): void {
  const followAll = (owner: object | undefined, title: string, names: string[], kind: Kind = 'task'): void => {
    for (const name of names) followPromised(owner, name, (): Work | undefined => begin(kind, `${title}.${name}`));
  };
  for (const [owner, names] of Object.entries(PROMISED)) followAll(prototypeOf(owner), owner, names);
  followAll(HTMLImageElement.prototype, 'image', ['decode'], 'maybe');
  followAll(window, 'window', ['createImageBitmap']);
  followAll((window as Passed).WebAssembly, 'WebAssembly', [
    'compile',
    'compileStreaming',
    'instantiate',
    'instantiateStreaming',
  ]);
  followCallback('HTMLCanvasElement', 'toBlob', 'task');
  // Another tab may hold the lock for good.
  followCallback('LockManager', 'request', 'reply');
  followImages();
}
