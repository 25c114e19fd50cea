// Tells the probe when a file picker is opened by `upload`, and not by a person.

import { Channel } from '../channel';

/** The parameter of the function that this bundle is the body of. */
declare const token: string;

/** In case the call is aborted before it can say that it is over. */
const EXPECTED_WITHIN_MS = 6000;

let until: number | undefined;

export function expectPicker(expected: boolean): void {
  if (until === undefined) new Channel(token).on('picker', (): boolean => performance.now() < until!);
  until = expected ? performance.now() + EXPECTED_WITHIN_MS : 0;
}
