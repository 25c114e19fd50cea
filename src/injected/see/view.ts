// One frame's part of a snapshot.

import { frameIdOf } from '../dom/frames';
import { shadowRoots } from '../dom/roots';
import type { Entry, View, ViewRequest } from '../generated/calls';
import { describe } from './describe';
import { wantedSheets } from './hover';
import { list } from './listing';
import { noteHidden, takeMessages, withoutEchoes } from './messages';
import { identify, resolve, takeRetired } from './refs';
import { Rows } from './rows';
import { secretValues } from './secrets';

const FEW = 40;
let ordinary: boolean | undefined;

/** Whether this is the first look at a parsed document that shows no sign of web components. */
function isOrdinary(): boolean {
  if (document.readyState === 'loading' || ordinary !== undefined) return false;
  return (ordinary = shadowRoots().length === 0 && !document.querySelector(':not(:defined),[slot]'));
}

export function view(request: ViewRequest): View {
  const within = request.within == null ? undefined : resolve(request.within);
  const messages = request.news ? takeMessages(request.news.arrived, request.news.max) : [];
  const { chosen, above, below, hidden } = list(request, typeof within === 'string' ? undefined : within);
  if (!within && !request.peek) noteHidden(hidden);
  const rows = new Rows();
  const entries: Entry[] = [];
  for (const [{ element, reason, box, rank: exact }, named] of chosen) {
    const [rank, above] = [exact > 0 ? Math.round(exact) : exact, box.bottom <= 0];
    const frame = named ? undefined : frameIdOf(element);
    if (named)
      entries.push({
        rank,
        above,
        id: identify(element, named.name, reason, rows, request.peek),
        element: describe(named, reason, box, request.max),
      });
    else if (frame !== undefined) entries.push({ rank, above, frame });
  }
  return {
    title: document.title.slice(0, 8 * request.max),
    entries,
    above,
    below,
    messages: withoutEchoes(messages, chosen),
    secrets: secretValues(),
    retired: takeRetired(),
    ordinary: entries.length > FEW && isOrdinary(),
    sheets: wantedSheets(),
  };
}
