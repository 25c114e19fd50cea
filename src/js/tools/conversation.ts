// Words the engine's reports for one model, and remembers what that model has been shown and told.

import { errorOf } from '../bridge';
import { rememberPage, renderChanges, renderPage, type PageState, type SeenPage } from '../page';
import { adviceOn, quoted, renderRows } from './answers';
import type { Look, Report } from './report';

/** What the model has asked of an answer. */
export interface Wish {
  /** How much of the page the actions answer with. */
  extent: 'page' | 'changes' | 'notices';
  /** Whether looks give the addresses of links. */
  href?: boolean;
  /** How many rows of a table to skip. */
  offset?: number;
}

/** An answer this long, in characters, is worth cutting. */
const LONG_ANSWER = 2500;

const MOST_TABS = 20;
const NOTHING_CHANGED = /(^|\n)No change[^\n]*$/;

/** The three parts of a rendered page. */
function partsOf(page: PageState, href: boolean = false): { heading: string; notices: string; body: string } {
  const [head, ...body] = renderPage(page, page.truncated, { href }).split('\n\n');
  const [title, url, ...notices] = head.split('\n');
  return { heading: `${title}\n${url}`, notices: notices.join('\n'), body: body.join('\n\n') };
}

const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n');

export class Conversation {
  /** What each tab was last shown as, the latest last. */
  readonly #shown = new Map<string, SeenPage>();
  #tab = '';
  #heading = '';
  #singleActions = 0;
  readonly #tips = new Set<string>();
  readonly #isShell: boolean;

  constructor(source: string) {
    this.#isShell = source === 'cli';
  }

  /** Throws a failure, with the rest of the answer as its `sequel`. */
  answer({ looks, page, acted, endsWithLook, failure }: Report, wish: Wish): string {
    const [last, tab] = [looks.at(-1), this.#enter(page?.tab)];
    // A search that found nothing would leave the model to ask what happened, unless the page has said.
    const isAnswered = endsWithLook
      ? !last || !foundNothing(last) || !!page?.messages?.length
      : wish.extent === 'notices' && !page?.dialog;
    const showsPage = page && acted && (failure || !isAnswered);
    const numbered = looks.length > 1 || (showsPage && !endsWithLook);
    const seen = looks.map((look: Look): string =>
      lines(numbered && `Step ${look.step}:`, this.#look(look, wish, page?.messages)),
    );
    const now = showsPage
      ? lines(numbered && looks.length > 0 && 'Now:', this.#page(page, wish, Boolean(failure), looks.length > 0))
      : page && lines(acted && this.#headingIfNew(page), partsOf(page).notices, adviceOn(page, this.#isShell));
    if (page && !showsPage && this.#shown.has(this.#tab)) this.#remember({ ...page, filtered: true });
    const answer = lines(tab, ...seen, now);
    if (failure) throw Object.assign(errorOf(failure), { sequel: answer });
    return answer || 'Done.';
  }

  /** Adds a tip to the answer of a tool that does one action, at the moment when it would have helped. */
  withTip(answer: string): string {
    if (++this.#singleActions >= 2 && !this.#tips.has('batch')) {
      this.#tips.add('batch');
      return `${answer}\nTip: browser_act does many steps by name in one call.`;
    }
    if (answer.length < LONG_ANSWER || this.#tips.has('cut')) return answer;
    this.#tips.add('cut');
    return `${answer}\nTip: find cuts an answer to the rows that you need, and quiet to the notices.`;
  }

  /** Names the tab when it is another than in the last answer. */
  #enter(tab: string = this.#tab): string {
    const left = this.#tab;
    this.#tab = tab;
    return left && left !== tab ? `Tab: ${tab}` : '';
  }

  #look(look: Look, { href = false, offset = 0 }: Wish, messages?: string[]): string {
    if (look.action === 'rows') return renderRows(look.value, offset, href);
    if (look.action === 'read') return look.value || 'There is no text to read.';
    const { asked, value: page } = look;
    const isWhole = Object.keys(asked).length === 0;
    if (isWhole) this.#heading = '';
    this.#remember(page);
    const body = foundNothing(look)
      ? `Nothing has ${[asked.find!].flat().map(quoted).join(' or ')}.`
      : partsOf({ ...page, messages }, href).body;
    return lines(this.#headingIfNew(page), body, page.truncated && this.#reach());
  }

  #page(page: PageState, { extent }: Wish, failed: boolean, followsLook: boolean): string {
    const before = extent === 'page' && !failed ? undefined : this.#shown.get(this.#tab);
    this.#remember(page);
    const [{ heading }, said] = [partsOf(page), this.#heading];
    this.#heading = heading;
    const whole = before ? renderChanges(before, page) : renderPage(page);
    const text =
      followsLook && heading === said && whole.startsWith(heading) ? whole.slice(heading.length).trim() : whole;
    return lines(
      failed ? text.replace(NOTHING_CHANGED, '') : text,
      adviceOn(page, this.#isShell),
      page.truncated && this.#reach(),
    );
  }

  #remember(page: PageState): void {
    const known = rememberPage(this.#shown.get(this.#tab), page);
    this.#shown.delete(this.#tab);
    this.#shown.set(this.#tab, known);
    if (this.#shown.size > MOST_TABS) this.#shown.delete(this.#shown.keys().next().value!);
  }

  #headingIfNew(page: PageState): string {
    const { heading } = partsOf(page);
    return heading === this.#heading ? '' : (this.#heading = heading);
  }

  #reach(): string {
    if (this.#tips.has('reach')) return '';
    this.#tips.add('reach');
    return 'Names and find reach what is not shown, with no need to scroll.';
  }
}

function foundNothing(look: Look): boolean {
  return look.action === 'find' && look.asked.find !== undefined && !look.value.dialog && !look.value.lines?.length;
}
