// Page text made fit for one line of output.

/** `text` on one line, trimmed, and cut to `max + 1` characters so that a cut can be told from a fit. */
export function oneLine(text: string, max: number): string {
  // Reading a growing prefix keeps a megabyte of text as cheap as a sentence.
  for (let length = 4 * max + 64; ; length *= 4) {
    const line = text.slice(0, length).replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();
    if (line.length > max || length >= text.length) return line.slice(0, max + 1);
  }
}

export const isBlank = (text: string): boolean => !/[^\s\u200b]/.test(text);

/** `text` in the letter case that a `text-transform` value draws it in. */
export function inCase(text: string, transform: string): string {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  if (transform === 'capitalize')
    return text.replace(/(?<![\p{L}\p{M}\p{N}'’])\p{Ll}/gu, (letter) => letter.toUpperCase());
  return text;
}

/** The words of an identifier, in lower case: `cardNumber` and `card_number` both give `card number`. */
export const wordsOf = (identifier: string): string =>
  identifier
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();

/** Letters and digits alone, in lower case. */
export const essence = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
