// What the tools say: tabs, console entries, advice and failures.

import type { ConsoleLog, TabInfo } from '../../../index.js';
import { BrowserError, BrowserTimeoutError } from '../errors';
import type { PageState } from '../page';

/** Text from a page, made unable to start a line or close its quote. */
export const quoted = (text: string): string => JSON.stringify(text).replace(/[\p{Cc}\u2028\u2029]/gu, ' ');

export function renderTabs(tabs: TabInfo[]): string {
  const lines = tabs.map(
    ({ id, title, url, active }: TabInfo): string =>
      `[${id}] ${quoted(title)} at ${quoted(url)}${active ? ' (current)' : ''}`,
  );
  return lines.join('\n') || 'No tab is open.';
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
export function adviceOn({ dialog }: PageState): string {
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
