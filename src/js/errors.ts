import type { BrowserErrorCode } from '../../index.js';
import type { PageState } from './page';

/** Every failure of this library. The message says what happened, and `hint` what to do next. */
export class BrowserError extends Error {
  override name: string = 'BrowserError';
  /** The reason, stable across releases. */
  readonly code: BrowserErrorCode;
  /** What to do next. */
  readonly hint?: string;
  /** Whether input or a navigation had already been sent, so that repeating the call could do it twice. */
  readonly effectMayHaveCommitted: boolean;
  /** The page that a `replay` stopped on. */
  declare page?: PageState;

  constructor(
    message: string,
    hint?: string,
    details: { code?: BrowserErrorCode; effectMayHaveCommitted?: boolean } = {},
  ) {
    super(message);
    this.hint = hint;
    this.code = details.code ?? (this instanceof BrowserTimeoutError ? 'TIMEOUT' : 'INTERNAL');
    this.effectMayHaveCommitted = details.effectMayHaveCommitted ?? false;
  }
}

/** A call ran out of time, or the page stopped answering. */
export class BrowserTimeoutError extends BrowserError {
  override name: string = 'BrowserTimeoutError';
}
