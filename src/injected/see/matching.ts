// Compares what a caller typed with what a page says.

/** Letters whose stroke Unicode does not treat as an accent. */
const UNMARKED: Record<string, string> = {
  'ł': 'l',
  'ø': 'o',
  'đ': 'd',
  'ß': 'ss',
  'ı': 'i',
  '’': "'",
  '‘': "'",
  '“': '"',
  '”': '"',
};
/** Scripts that are written without spaces have no edges to their words. */
const IN_A_WORD = /[\p{N}\p{LC}]/u;

const UNIT = /^(?:px|pt|r?em|[mck]m|[mk]g|ml|ms|min|[kmgt]b)$/;

/** Without case, accents, invisible characters, the bars between cells or repeated spaces. */
export function folded(text: string): string {
  const plain = /^[ -~]*$/.test(text)
    ? text.toLowerCase()
    : text
        .normalize('NFKD')
        .replace(/[\p{M}\p{Cf}]/gu, '')
        .toLowerCase()
        .replace(/[łøđßı’‘“”]/g, (letter: string): string => UNMARKED[letter]);
  return plain
    .replace(/\s\|(?=\s)/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Whether `phrase` stands in `text` as whole words: "Delete" does not in "Undelete", nor "Item 1" in "Item 10". Both are folded. */
export function holdsWords(text: string, phrase: string): boolean {
  const continues = (inside: string, outside: string = ''): boolean =>
    IN_A_WORD.test(inside) && IN_A_WORD.test(outside);
  // "14" is meant for "14px", and for nothing that says more.
  if (/^\d+$/.test(phrase) && text.startsWith(phrase) && UNIT.test(text.slice(phrase.length))) return true;
  for (let at = text.indexOf(phrase); at >= 0 && phrase !== ''; at = text.indexOf(phrase, at + 1)) {
    if (!continues(phrase[0], text[at - 1]) && !continues(phrase.at(-1)!, text[at + phrase.length])) return true;
  }
  return false;
}

/** "Edit" begins a word of "Edited", and none of "Credit". */
export function beginsWord(text: string, phrase: string): boolean {
  for (let at = text.indexOf(phrase); at >= 0 && phrase !== ''; at = text.indexOf(phrase, at + 1)) {
    if (!/\p{LC}{2}/u.test((text[at - 1] ?? '') + phrase[0])) return true;
  }
  return false;
}

export const holdsEachWord = (text: string, phrase: string): boolean =>
  phrase.split(' ').every((word: string): boolean => text.includes(word));

/** What the first of `tests` that picks anything picks. */
export function firstFound<Item>(items: Item[], tests: ((item: Item) => boolean)[]): Item[] {
  for (const test of tests) {
    const found = items.filter(test);
    if (found.length > 0) return found;
  }
  return [];
}
