// Carries calls to Rust as JSON text, and turns what comes back into values and errors.

import type { BrowserErrorCode } from '../../index.js';
import { addon, type Answer } from './addon';
import { BrowserError, BrowserTimeoutError } from './errors';

/** An error as Rust writes it. */
export interface Failure {
  code: BrowserErrorCode;
  message: string;
  hint: string;
  effectMayHaveCommitted: boolean;
}

interface Envelope {
  value?: unknown;
  error?: Failure;
}

export function errorOf(failure: Failure): BrowserError {
  const isTimeout = failure.code === 'TIMEOUT' || failure.code === 'PAGE_UNRESPONSIVE';
  return new (isTimeout ? BrowserTimeoutError : BrowserError)(failure.message, failure.hint, failure);
}

export const invalid = (message: string): BrowserError =>
  new BrowserError(message, 'Correct the argument and call again.', { code: 'INVALID_ARGUMENT' });

/** JSON would silently drop what it cannot hold. This keeps it, as something that Rust will refuse by name. */
function keepUnfit(_: string, value: unknown): unknown {
  if (value === Infinity) return Number.MAX_SAFE_INTEGER;
  return typeof value === 'function' || typeof value === 'symbol' || typeof value === 'bigint' || Number.isNaN(value)
    ? [[]]
    : value;
}

export function toJson(name: string, value: unknown): string {
  try {
    return JSON.stringify(value, keepUnfit);
  } catch {
    throw invalid(`${name}: an argument is not plain data.`);
  }
}

export function unwrap<T>({ json, bytes }: Answer): T {
  const { value, error } = JSON.parse(json) as Envelope;
  if (error) throw errorOf(error);
  return (bytes ? (value ? { png: bytes, ...value } : bytes) : (value ?? undefined)) as T;
}

/** For a constructor or a method of the addon that refuses by throwing an envelope. */
export function unwrapThrown<T>(attempt: () => T): T {
  try {
    return attempt();
  } catch (refusal) {
    if (refusal instanceof BrowserError) throw refusal;
    return unwrap({ json: (refusal as Error).message });
  }
}

/** Calls a function of the addon that answers at once. */
export const compute = <T>(name: string, ...args: unknown[]): T =>
  unwrap({ json: addon().compute(name, toJson(name, args)) });

/** Calls a function of the addon that takes time. */
export const perform = async <T>(name: string, ...args: unknown[]): Promise<T> =>
  unwrap(await addon().perform(name, toJson(name, args)));
