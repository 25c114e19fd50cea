// The text that CSS draws before and after an element.

import { countersAt, type Pseudo } from './counter';
import { attribute } from './tree';

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const TOKEN = new RegExp(String.raw`${STRING}|[\w-]+\((?:${STRING}|[^")])*\)|/`, 'gs');

// Icon fonts draw with private-use characters, which mean nothing as text.
const ICON_GLYPHS = /\p{Co}/gu;

const unquote = (token: string): string =>
  token
    .slice(1, -1)
    .replace(
      /\\(?:([\da-f]{1,6}) ?|(.))/gis,
      (_, hex?: string, plain?: string) => plain ?? String.fromCodePoint(parseInt(hex!, 16)),
    );

function tokenText(token: string, element: Element, pseudo: Pseudo, isAlternative: boolean): string {
  if (token.startsWith('"')) return unquote(token);
  const [, kind, name, separator] = /^(attr|counters?)\(([^\s,)]+)(?:, (".*"))?/.exec(token) ?? [];
  if (kind === 'attr') return attribute(element, name) ?? '';
  // A counter costs a pass over the document, so it is read only where an author wrote it to be spoken.
  if (!kind || !isAlternative) return '';
  const values = countersAt(element, pseudo, name);
  return separator ? values.join(unquote(separator)) : String(values.at(-1) ?? '');
}

/** The text of a pseudo-element, or its alternative text, with spaces around it if it stands apart. */
export function pseudoText(element: Element, pseudo: Pseudo): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || content === '""' || style.display === 'none' || style.visibility !== 'visible') return '';
  const tokens: string[] = content.match(TOKEN) ?? [];
  const slash = tokens.indexOf('/');
  const text = tokens
    .slice(slash + 1)
    .map((token) => tokenText(token, element, pseudo, slash >= 0))
    .join('')
    .replace(ICON_GLYPHS, '');
  return text && (slash >= 0 || style.display !== 'inline') ? ` ${text} ` : text;
}
