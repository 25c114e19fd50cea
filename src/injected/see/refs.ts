// Numbers for this document's elements. Rust turns them into refs.

import { revision } from '../dom/memo';
import { isConnected } from '../dom/tree';
import { Reason } from './candidate';
import { named } from './describe';
import { Kind, kindOf } from './kinds';
import { readsTheSame, Rows, showsAnotherRow, type Row } from './rows';

/** An element as it read when it was last listed. */
interface Identity {
  id: number;
  name: string;
  reason: Reason;
  rows: Row[];
  revision: number;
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

/** The element's number: the one it had, unless a list has since reused it. */
export function identify(element: Element, name: string, reason: Reason, reader: Rows, peek: boolean = false): number {
  const known = identities.get(element);
  if (known?.revision === revision && known.name === name && known.rows.every(readsTheSame)) return known.id;
  const rows = reason === Reason.Pane ? [] : reader.around(element);
  const reused = known && wasReused(known, rows, name);
  if (reused) retire(known.id);
  const id = known && !reused ? known.id : nextId++;
  if (id !== known?.id) elements.set(id, new WeakRef(element));
  if (id !== known?.id || !peek) identities.set(element, { id, name, reason, rows, revision });
  return id;
}

/** For an element that is met outside a snapshot. */
export function identifyAlone(element: Element, reader: Rows = new Rows()): number {
  const reason = reasonFor(element);
  return identify(element, named(element, reason, LONGEST_NAME).name, reason, reader);
}

export const reasonFor = (element: Element): Reason =>
  identities.get(element)?.reason ?? (kindOf(element) === Kind.Control ? Reason.Control : Reason.Clickable);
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
  const element = elementWithId(id);
  if (!element || !isConnected(element)) return 'is no longer on the page';
  const identity = identities.get(element)!;
  const { role, name } = named(element, identity.reason, LONGEST_NAME);
  if (identity.reason !== Reason.Pane && wasReused(identity, new Rows(true).around(element), name))
    return 'now stands for another row of its list';
  if (saysSomethingElse(identity.name, name) && (role === 'button' || role === 'link' || role === 'menuitem'))
    return 'has been given another label since it was listed';
  return element;
}

export function noteUsed(id: number): void {
  lastUsed = id;
}
