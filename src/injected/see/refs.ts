// Numbers for this document's elements. Rust turns them into refs.

import { edition, revision } from '../dom/memo';
import { isConnected } from '../dom/tree';
import { Reason } from './outline';
import { fold } from './fold';
import type { Control } from './lines';
import { named } from './naming';
import { placesOf, type Place } from './places';
import { Redraws, type Redraw } from './redraws';
import { surveyPage } from './survey';
import { Kind, kindOf } from './kinds';
import { readsTheSame, Rows, showsAnotherRow, type Row } from './rows';

/** An element as it read when it was last listed. */
interface Identity {
  id: number;
  name: string;
  reason: Reason;
  rows: Row[];
  revision: number;
  place: Place | undefined;
  /** It was another element's until a redraw, and this one has yet to be seen in the same place. */
  inherited: boolean;
}

const LONGEST_NAME = 120;

const identities = new WeakMap<Element, Identity>();
const elements = new Map<number, WeakRef<Element>>();
let nextId = 0;
let sweepAt = 1024;
let retired: number[] = [];
let lastUsed: number | undefined;

function wasReused({ id, name, rows }: Identity, rowsNow: Row[], nameNow: string): boolean {
  // With no row left to compare, only its name tells.
  if (rows.length > 0 && rowsNow.length === 0) return name !== nameNow && id !== lastUsed && rows[0].siblings > 2;
  return rows.length === rowsNow.length
    ? rows.some((row: Row, index: number): boolean => showsAnotherRow(row, rowsNow[index], name, id === lastUsed))
    : rows.length > 0 && rowsNow.length > 0 && showsAnotherRow(rows.at(-1)!, rowsNow.at(-1)!, name, id === lastUsed);
}

/** Passes the number of each element that a redraw replaced on to its like, if it could not be mistaken for another. */
function passOn(redraw: Redraw): void {
  const heirs: [Element, Identity][] = [];
  for (const each of elements.values()) {
    const gone = each.deref();
    const identity = gone && !isConnected(gone) && redraw.tookAway(gone) ? identities.get(gone) : undefined;
    const { heir, twins } = (identity?.place?.isUnique && redraw.successorOf(gone!, identity.place.up)) || {};
    const standsApart = (twin: Element): boolean =>
      (identities.get(twin)?.place?.says ?? identity!.place!.says) !== identity!.place!.says;
    if (heir && isConnected(heir) && !identities.has(heir) && twins!.every(standsApart)) heirs.push([heir, identity!]);
  }
  for (const [heir, identity] of heirs) {
    identities.delete(elementWithId(identity.id)!);
    identities.set(heir, { ...identity, inherited: true });
    elements.set(identity.id, new WeakRef(heir));
  }
}

const redraws = new Redraws(passOn);
let wholePage: { edition: number; places: WeakMap<Element, Place> } | undefined;

/** For an element that is not in the outline at hand. */
function placeOnPage(element: Element): Place | undefined {
  if (wholePage?.edition !== edition) {
    const places = [...placesOf(fold(surveyPage(), LONGEST_NAME))];
    wholePage = {
      edition,
      places: new WeakMap(
        places.map(([control, place]: [Control, Place]): [Element, Place] => [control.element, place]),
      ),
    };
  }
  return wholePage.places.get(element);
}

const isInSamePlace = ({ place: then }: Identity, now: Place | undefined): boolean =>
  !!now?.isUnique && now.says === then!.says;

/** The element's number: the one it had, or that its like had before a redraw, unless a list has since reused it. */
export function identify(
  element: Element,
  name: string,
  reason: Reason,
  reader: Rows,
  { place, peek }: { place?: Place; peek?: boolean } = {},
): number {
  if (!identities.has(element)) redraws.finish();
  const known = identities.get(element);
  if (known?.revision === revision && known.name === name && !known.inherited && known.rows.every(readsTheSame)) {
    if (place && !peek) known.place = place;
    return known.id;
  }
  const rows = reason === Reason.Pane ? [] : reader.around(element);
  const lost =
    known && (known.inherited ? !isInSamePlace(known, place ?? placeOnPage(element)) : wasReused(known, rows, name));
  if (lost) retire(known.id);
  if (nextId === 0) redraws.watch();
  const id = known && !lost ? known.id : nextId++;
  if (id !== known?.id) elements.set(id, new WeakRef(element));
  if (id !== known?.id || !peek)
    identities.set(element, {
      id,
      name,
      reason,
      rows,
      revision,
      place: place ?? (lost ? undefined : known?.place),
      inherited: false,
    });
  return id;
}

/** For an element that is met outside a snapshot. */
export function identifyAlone(element: Element, reader: Rows = new Rows()): number {
  const reason = reasonFor(element);
  return identify(element, named(element, reason, LONGEST_NAME).name, reason, reader);
}

export const reasonFor = (element: Element): Reason =>
  identities.get(element)?.reason ?? (kindOf(element) === Kind.Control ? Reason.Control : Reason.Clickable);
export const numbersGiven = (): number => nextId;
export const elementWithId = (id: number): Element | undefined => elements.get(id)?.deref();

function retire(id: number): void {
  if (elements.delete(id)) retired.push(id);
}

/** Numbers that will never be used again, so that Rust can forget them too. */
export function takeRetired(): number[] {
  if (elements.size >= sweepAt) {
    for (const [id, element] of elements) if (!element.deref()) retire(id);
    sweepAt = 1024 + 2 * elements.size;
  }
  const taken = retired;
  retired = [];
  return taken;
}

const wordsOf = (name: string): string[] => name.toLowerCase().match(/\p{L}+/gu) ?? [];

/** Around a number or a time, words come and go with it: "Resend in 1 second", "Resend now". */
function saysSomethingElse(then: string, now: string): boolean {
  const [before, after] = [wordsOf(then), wordsOf(now)];
  const [lost, gained] = [
    before.filter((word: string): boolean => !after.includes(word)),
    after.filter((word: string): boolean => !before.includes(word)),
  ];
  if (lost.length === 0 || gained.length === 0) return false;
  if (!/\d|\bago\b/.test(`${then} ${now}`) || lost.length === before.length) return true;
  return /^\p{L}/u.test(then) && /^\p{L}/u.test(now) && before[0] !== after[0];
}

/** The element that `id` was given to, or why it can no longer be trusted. */
export function resolve(id: number): Element | string {
  redraws.finish();
  const element = elementWithId(id);
  if (!element || !isConnected(element)) return 'is no longer on the page';
  const identity = identities.get(element)!;
  const { role, name } = named(element, identity.reason, LONGEST_NAME);
  if (identity.inherited)
    return identify(element, name, identity.reason, new Rows(true)) === id ? element : 'is no longer on the page';
  if (identity.reason !== Reason.Pane && wasReused(identity, new Rows(true).around(element), name))
    return 'now stands for another row of its list';
  if (saysSomethingElse(identity.name, name) && (role === 'button' || role === 'link' || role === 'menuitem'))
    return 'has been given another label since it was listed';
  return element;
}

export function noteUsed(id: number): void {
  lastUsed = id;
}
