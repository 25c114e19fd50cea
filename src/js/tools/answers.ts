// What the tools say: tabs, rows, console entries, advice and failures.

import type { ConsoleLog, TabInfo, Table } from '../../../index.js';
import { BrowserError, BrowserTimeoutError } from '../errors';
import type { PageState } from '../page';

const LONGEST_ROWS = 20_000;

/** Text from a page, made unable to start a line or close its quote. */
export const quoted = (text: string): string => JSON.stringify(text).replace(/[\p{Cc}\u2028\u2029]/gu, ' ');

export function renderTabs(tabs: TabInfo[]): string {
  const lines = tabs.map(
    ({ id, title, url, active }: TabInfo): string =>
      `[${id}] ${quoted(title)} at ${quoted(url)}${active ? ' (current)' : ''}`,
  );
  return lines.join('\n') || 'No tab is open.';
}

/** As many whole rows as fit in one answer, from `offset` on. */
export function renderRows({ columns, rows, undrawn }: Table, offset: number, href: boolean): string {
  const lines = columns.length > 0 ? [quoted(columns.join(' | '))] : [];
  let next = offset;
  for (let length = 0; next < rows.length && length < LONGEST_ROWS; next++) {
    const { ref, cells, links } = rows[next];
    const addresses = href && links.length > 0 ? ` to ${links.map(quoted).join(', ')}` : '';
    lines.push(`${ref ? `[${ref}] ` : ''}${quoted(cells.join(' | '))}${addresses}`);
    length += lines.at(-1)!.length;
  }
  lines.push(`Rows: ${rows.length}.${next < rows.length ? ` Go on with browser_rows and offset ${next}.` : ''}`);
  if (undrawn) lines.push(`The page draws ${undrawn} more as it is scrolled.`);
  return lines.join('\n');
}

export function renderConsole({ entries, dropped }: ConsoleLog, limit: number, errorsOnly: boolean): string {
  const wanted = entries.filter(({ level }): boolean => !errorsOnly || level === 'error');
  const shown = wanted.slice(Math.max(wanted.length - limit, 0));
  const lines = shown.map(
    ({ level, source, text, where }): string =>
      `${level} (${source}): ${quoted(text)}${where ? ` at ${quoted(where)}` : ''}`,
  );
  if (!wanted.length) lines.push(errorsOnly ? 'The console has no errors.' : 'The console is empty.');
  if (shown.length < wanted.length)
    lines.unshift(`Earlier entries not shown: ${wanted.length - shown.length}. Raise limit to see them.`);
  if (dropped) lines.unshift(`Older entries no longer kept: ${dropped}.`);
  return lines.join('\n');
}

/** What only our own tools can do about the page's state. */
export function adviceOn({ dialog }: PageState, isShell: boolean): string {
  if (isShell && dialog?.type === 'auth') return 'To sign in, use accept USER:PASSWORD, or login.';
  if (isShell && dialog?.type === 'prompt') return 'To reply, use accept TEXT.';
  if (dialog?.type === 'auth') return 'To sign in, use answerDialog with accept and text, or fillCredential.';
  return dialog?.type === 'prompt' ? 'To reply, use answerDialog with accept and text.' : '';
}

/** Agent SDKs pass on only an error's message, so all that the model needs goes there. */
export function forModel(thrown: unknown): unknown {
  if (!(thrown instanceof BrowserError)) return thrown;
  const warning = thrown.effectMayHaveCommitted && 'It may have taken effect already, so look before you repeat it.';
  const failure = [thrown.message, thrown.hint, warning].filter(Boolean).join(' ');
  const message = 'sequel' in thrown && thrown.sequel ? `${failure}\n${thrown.sequel}` : failure;
  return new (thrown instanceof BrowserTimeoutError ? BrowserTimeoutError : BrowserError)(message, thrown.hint, thrown);
}
