// One frame's part of a snapshot.

import { frameIdOf } from '../dom/frames';
import { shadowRoots } from '../dom/roots';
import type { Entry, EntryPart, View, ViewRequest } from '../generated/calls';
import { describer } from './describe';
import { wantedSheets } from './hover';
import { controlsOf, isControl, isPhrase, type Bit, type Line, type Phrase } from './lines';
import { list } from './listing';
import { isUrgent, News, noteHidden } from './news';
import type { Run } from './outline';
import { placesOf } from './places';
import { identify, numbersGiven, resolve, takeRetired } from './refs';
import { Rows } from './rows';
import { secretValues } from './secrets';
import { isListed } from './survey';

const FEW = 20;
/** More new lines and controls than this are another view of the app, and no message. */
const MOST_PLAIN_MESSAGES = 5;

let ordinary: boolean | undefined;

/** Whether this is the first look at a parsed document that shows no sign of web components. */
function isOrdinary(): boolean {
  if (document.readyState === 'loading' || ordinary !== undefined) return false;
  return (ordinary = shadowRoots().length === 0 && !document.querySelector(':not(:defined),[slot]'));
}

const isFresh = (bit: Bit): bit is Phrase => isPhrase(bit) && bit.runs.some((run: Run): boolean => run.fresh);

/** A link in the middle of a message is a part of it. */
function asSentence(fresh: Phrase[], bits: Bit[]): Phrase[] {
  const span = fresh.length > 1 ? bits.slice(bits.indexOf(fresh[0]), bits.indexOf(fresh.at(-1)!) + 1) : [];
  if (span.length === 0 || span.some((bit: Bit): boolean => (isControl(bit) ? bit.role !== 'link' : !!bit.uncut)))
    return fresh;
  const text = span.map((bit: Bit): string => (isControl(bit) ? bit.name : bit.text)).join(' ');
  return [
    {
      text: text.replace(/(?<=[\p{Ps}\p{Pi}]) | (?=[\p{Pe}\p{Pf}.,])/gu, ''),
      runs: fresh.flatMap(({ runs }: Phrase): Run[] => runs),
    },
  ];
}

/** The new text: first what asks for attention, then the rest if it is little. A row's text stays in its row. */
function messagesIn(lines: Line[], newControls: number): string[] {
  const [urgent, plain]: string[][] = [[], []];
  let changed = newControls;
  for (const { bits, block, isRow } of lines) {
    if (!bits.some(isFresh)) continue;
    const isListRow =
      isRow && !bits.some((bit: Bit): boolean => isControl(bit) && bit.role === 'textbox') && !isUrgent(block.element);
    const fresh = bits.filter(isFresh);
    changed += fresh.length;
    for (const { text, uncut, runs } of asSentence(fresh, bits)) {
      if (!isListRow && runs.some((run: Run): boolean => run.fresh && isUrgent(run.element)))
        urgent.push(uncut ?? text);
      else if (!isRow && !uncut && text.length > 1 && !runs[0].element.closest('[aria-hidden=true]')) plain.push(text);
    }
  }
  return changed > MOST_PLAIN_MESSAGES ? urgent : [...urgent, ...plain];
}

export function view(request: ViewRequest): View {
  const { max, peek } = request;
  const root = request.within == null ? undefined : resolve(request.within);
  const within = typeof root === 'string' ? undefined : root;
  const [secrets, news] = [secretValues(), request.arrived == null ? undefined : News.ofAction(request.arrived)];
  const { folded, lines, ...rest } = list(request, secrets, within, news);
  if (!within && !peek) noteHidden(folded.survey.hidden);

  const [rows, places, describe] = [
    new Rows(),
    within ? undefined : placesOf(folded),
    describer(controlsOf(lines), max),
  ];
  const numbered = numbersGiven();
  const isSent = (bit: Bit): boolean =>
    isPhrase(bit) || isListed(bit.candidate) || frameIdOf(bit.element) !== undefined;
  const partOf = (bit: Bit): EntryPart => {
    if (isPhrase(bit)) return { text: { text: bit.text, uncut: bit.uncut } };
    const { element, ownName, candidate, bare } = bit;
    if (!isListed(candidate)) return { frame: frameIdOf(element)! };
    const id = identify(element, ownName, candidate.reason, rows, { place: places?.get(bit), peek });
    return { control: { id, element: describe(bit), bare, folded: bit.folded } };
  };
  const entries = lines.map(({ rank, above, bits }: Line): Entry => ({
    rank: rank > 0 ? Math.ceil(rank) : rank,
    above,
    parts: bits.filter(isSent).map(partOf),
  }));
  return {
    ...rest,
    title: document.title.slice(0, 8 * max),
    entries,
    modal: !!folded.survey.modal,
    messages: news ? [...news.passing(max), ...messagesIn(folded.lines, numbersGiven() - numbered)] : [],
    secrets,
    retired: takeRetired(),
    ordinary: entries.length > FEW && isOrdinary(),
    sheets: wantedSheets(),
  };
}
