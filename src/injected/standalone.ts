// SNAPSHOT_SCRIPT: a snapshot of one document, for hosts that have no Rust behind them.

import { describer } from './see/describe';
import { controlsOf, type Control } from './see/lines';
import { list } from './see/listing';
import { secretValues } from './see/secrets';
import { isListed } from './see/survey';

const MAX_ELEMENTS = 150;
const MAX_TEXT = 120;

const clip = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length > MAX_TEXT ? `${value.slice(0, MAX_TEXT - 1)}…` : value;

export function snapshot(): object {
  const extent = { limit: MAX_ELEMENTS, nearLength: Infinity, wholeLength: Infinity, mostLength: Infinity };
  const listing = list({ extent, max: MAX_TEXT, find: [] }, secretValues());
  const all = controlsOf(listing.lines).filter(({ candidate }: Control): boolean => isListed(candidate));
  const listed = all.slice(0, MAX_ELEMENTS);
  const [above, below, describe] = [
    listing.above,
    listing.below + all.length - listed.length,
    describer(listed, MAX_TEXT),
  ];
  // The host acts on `e3` through `__intenticRefs[3]`.
  Object.assign(globalThis, { __intenticRefs: listed.map(({ element }: Control): Element => element) });
  const elements = listed.map((control: Control, index: number): unknown =>
    JSON.parse(
      JSON.stringify(
        { ref: `e${index}`, ...describe(control), captioned: undefined, uncut: undefined, href: undefined },
        clip,
      ),
    ),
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
