// Notices when a list has reused an element for another row.

import { Depends, Memo } from '../dom/memo';
import { attribute, flatParent, nextElement, previousElement, tagOf } from '../dom/tree';
import { piecesOf } from './pieces';

/** A row as it read when one of its elements was last listed. */
export interface Row {
  element: Element;
  text: string[];
  neighbour: string[];
  siblings: number;
}

const MOST_LEVELS = 7;
const MOST_PIECES = 8;
const ROW_ROLES = new Set(['row', 'listitem', 'option', 'treeitem', 'article']);

const texts = new Memo<string[]>(Depends.OnText);

const withoutDigits = (text: string): string => text.replace(/\d+/g, '');
const hasLetters = (text: string): boolean => /\p{L}/u.test(text);
const same = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((piece: string, index: number): boolean => piece === b[index]);

export const readsTheSame = ({ element, text }: Row): boolean => texts.facts.get(element) === text;

/** Such rows are alike even when one holds an extra ripple or tick. */
const isRoleOfBoth = (a: Element, b: Element): boolean =>
  attribute(a, 'role') !== null && attribute(a, 'role') === attribute(b, 'role');

/** Reads rows for one snapshot or one action, each at most once. */
export class Rows {
  private readonly rows = new Map<Element, Row | undefined>();
  private readonly sizes = new Map<Element | undefined, number>();

  /** An action reads the page itself, and trusts no memo. */
  constructor(private readonly fresh: boolean = false) {}

  private textOf(row: Element): string[] {
    return this.fresh ? piecesOf(row, MOST_PIECES) : texts.get(row, (): string[] => piecesOf(row, MOST_PIECES));
  }

  private asRow(element: Element, isControl: boolean): Row | undefined {
    if (this.rows.has(element)) return this.rows.get(element);
    const tag = tagOf(element);
    let row: Row | undefined;
    if (tag !== 'td' && tag !== 'th') {
      const other = nextElement(element) ?? previousElement(element);
      const neighbour = other && tagOf(other) === tag ? other : undefined;
      const declared =
        tag === 'tr' || tag === 'li' || tag === 'article' || ROW_ROLES.has(attribute(element, 'role') ?? '');
      if (declared || (neighbour && this.repeats(element, neighbour, isControl))) {
        const list = flatParent(element);
        if (!this.sizes.has(list)) this.sizes.set(list, list?.childElementCount ?? 0);
        row = {
          element,
          text: this.textOf(element),
          neighbour: neighbour ? this.textOf(neighbour) : [],
          siblings: this.sizes.get(list)!,
        };
      }
    }
    this.rows.set(element, row);
    return row;
  }

  private repeats(element: Element, neighbour: Element, isControl: boolean): boolean {
    if (attribute(element, 'class')?.split(' ', 1)[0] !== attribute(neighbour, 'class')?.split(' ', 1)[0]) return false;
    const [mine, theirs] = [this.textOf(element), this.textOf(neighbour)];
    // Buttons side by side are rows only if they read alike: "Delete Ada", "Delete Bob".
    if (isControl && tagOf(element) === 'button')
      return mine.length > 0 && mine[0].split(' ', 1)[0] === theirs[0]?.split(' ', 1)[0];
    return (
      tagOf(element) !== 'p' &&
      (element.childElementCount === neighbour.childElementCount || isRoleOfBoth(element, neighbour)) &&
      mine.length === theirs.length
    );
  }

  /** The rows around `element`, up to the first that holds more text than the element does. */
  around(element: Element): Row[] {
    const found: Row[] = [];
    let level: Element | undefined = element;
    for (let steps = 0; level && steps < MOST_LEVELS; steps++, level = flatParent(level)) {
      const row = this.asRow(level, level === element);
      // The parts of a date stand side by side like rows, but their text is their value.
      if (!row || (tagOf(level) === 'span' && attribute(element, 'role') === 'spinbutton')) continue;
      found.push(row);
      if (level !== element && row.text.length > this.textOf(element).length) break;
    }
    return found;
  }
}

/** `label` is the element's own text. `justUsed` allows for a toggle that renames itself. */
export function showsAnotherRow(then: Row, now: Row, label: string, justUsed: boolean): boolean {
  if (same(then.text, now.text)) return false;
  const neighbour = then.neighbour.length > 0 ? then.neighbour : now.neighbour;
  const telling = then.text.filter((piece: string): boolean => !then.neighbour.includes(piece));
  // Digits count only where they are all that set the row apart; elsewhere they are a clock or a price.
  const remains = (piece: string): boolean =>
    now.text.includes(piece) ||
    (!neighbour.some((other: string): boolean => withoutDigits(other) === withoutDigits(piece)) &&
      now.text.some((other: string): boolean => withoutDigits(other) === withoutDigits(piece)));

  const listStill = then.siblings === now.siblings && same(then.neighbour, now.neighbour);
  const words = telling.filter((piece: string): boolean => hasLetters(piece) && piece !== label);
  if (words.length === 0) {
    const key = telling.find((piece: string): boolean => piece !== label) ?? telling[0];
    if (key === undefined) return !listStill;
    return !remains(key) && !(key === label && justUsed && listStill);
  }
  if (!remains(words[0]) || (!hasLetters(telling[0]) && telling[0] !== label && !remains(telling[0]) && !listStill))
    return true;
  const reworded = words.filter(
    (piece: string): boolean =>
      !now.text.some((other: string): boolean => withoutDigits(other) === withoutDigits(piece)),
  ).length;
  return (
    reworded > words.length / 2 ||
    (reworded > 0 && !same(then.neighbour.map(withoutDigits), now.neighbour.map(withoutDigits)))
  );
}
