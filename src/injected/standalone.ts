// SNAPSHOT_SCRIPT: a snapshot of one document, for hosts that have no Rust behind them.

import type { Candidate } from './see/candidate';
import type { Named } from './see/context';
import { describe } from './see/describe';
import { list } from './see/listing';

const MAX_ELEMENTS = 150;
const MAX_TEXT = 120;

const clip = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length > MAX_TEXT ? `${value.slice(0, MAX_TEXT - 1)}…` : value;

export function snapshot(): object {
  const { chosen, above, below } = list({ limit: MAX_ELEMENTS, max: MAX_TEXT });
  const listed = chosen.filter((entry: [Candidate, Named | undefined]): entry is [Candidate, Named] => !!entry[1]);
  // The host acts on `e3` through `__intenticRefs[3]`.
  Object.assign(globalThis, { __intenticRefs: listed.map(([{ element }]: [Candidate, Named]): Element => element) });
  const elements = listed.map(([{ reason, box }, named]: [Candidate, Named], index: number): unknown =>
    JSON.parse(JSON.stringify({ ref: `e${index}`, ...describe(named, reason, box, MAX_TEXT) }, clip)),
  );
  const truncated = above + below > 0;
  return {
    url: location.href,
    title: document.title,
    elements,
    truncated,
    ...(truncated && { omitted: { above, below } }),
  };
}
