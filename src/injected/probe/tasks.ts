// Follows work that the browser does off the page's thread, and that ends in a promise or a callback.

import { isLoading } from './facts';
import { begin, cancel, enter, finish, isCaused, ledger } from './ledger';
import { apply, each, listen, own, Promise, prototypeOf, soon, startsWith, whenSettled, type Passed } from './natives';
import { afterCall, wrap } from './stand-ins';
import { entering } from './timers';
import type { Kind, Work } from './work';

const isConnected = own<boolean>('Node', 'isConnected');
const sourceOf = own<string>('HTMLImageElement', 'src');
const isComplete = own<boolean>('HTMLImageElement', 'complete');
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
  fulfilled?: (value: Passed) => void,
  rejected?: (reason: Passed) => void,
): unknown {
  if (!(promise instanceof Promise)) {
    cancel(work);
    return promise;
  }
  return whenSettled(
    promise,
    (value: unknown): unknown => {
      enter(work);
      fulfilled?.(value);
      return value;
    },
    (reason: unknown): never => {
      enter(work);
      rejected?.(reason);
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
    each(args, (given: unknown, at: number): void => {
      if (typeof given === 'function') args[at] = entering(given, (): Work | undefined => work);
    });
    const result: unknown = apply(native, self, args);
    const work: Work | undefined = begin(kind, `${owner}.${name}`);
    return result;
  });
}

/** Finishes `work` at the first of these events. */
export function finishOn(source: EventTarget, endings: string[], work: Work | undefined): void {
  if (work) each(endings, (type: string): void => listen(source, type, (): void => void finish(work), true));
}

/** An image that a script loads out of sight is a step in its work, as in making the preview of an upload. */
function followImage(image: HTMLImageElement): void {
  if (isConnected(image) || isComplete(image)) return;
  const source = sourceOf(image);
  const isLocal = startsWith(source, 'blob:') || startsWith(source, 'data:');
  if (isLocal || (image.onload && startsWith(source, `${location.origin}/`)))
    finishOn(image, ['load', 'error'], begin(isLocal ? 'task' : 'maybe', 'an image'));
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
  const sourceSet = (image: HTMLImageElement): void => {
    if (!isLoading() && isCaused()) soon((): void => followImage(image));
  };
  afterCall(HTMLImageElement.prototype, 'src', sourceSet, 'set');
}
