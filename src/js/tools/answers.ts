// What the tools say: pages as changes since the last one shown, tabs, console entries and failures.

import type { ConsoleLog, TabInfo } from '../../../index.js';
import { BrowserError, BrowserTimeoutError } from '../errors';
import { renderChanges, renderPage, type PageElement, type PageState } from '../page';

/** Renders pages for one model, and remembers what that model has seen. */
export class View {
  #shown: PageState | undefined;

  whole(page: PageState): string {
    this.#remember(page, false);
    return renderPage(page);
  }

  /** A filtered listing says nothing about the elements that it leaves out. */
  part(page: PageState): string {
    this.#remember(page, true);
    return renderPage(page);
  }

  changes(page: PageState): string {
    const before = this.#shown;
    this.#remember(page, false);
    return before ? renderChanges(before, page) : renderPage(page);
  }

  #remember(page: PageState, filtered: boolean): void {
    const before = this.#shown;
    // The elements behind a dialog are not listed, but they have not gone.
    if (before?.url === page.url && (filtered || page.dialog)) {
      const byRef = new Map(
        [...before.elements, ...page.elements].map((element: PageElement): [string, PageElement] => [
          element.ref,
          element,
        ]),
      );
      this.#shown = { ...before, title: page.title, elements: [...byRef.values()] };
    } else {
      this.#shown = page;
    }
  }
}

/** Text from a page, made unable to start a line or close its quote. */
const quoted = (text: string): string => JSON.stringify(text).replace(/[\p{Cc}\u2028\u2029]/gu, ' ');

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

/** Agent SDKs pass on only an error's message, so all that the model needs goes there. */
export function forModel(thrown: unknown): unknown {
  if (!(thrown instanceof BrowserError)) return thrown;
  const warning = thrown.effectMayHaveCommitted && 'It may have taken effect already, so look before you repeat it.';
  const message = [thrown.message, thrown.hint, warning].filter(Boolean).join(' ');
  return new (thrown instanceof BrowserTimeoutError ? BrowserTimeoutError : BrowserError)(message, thrown.hint, thrown);
}
