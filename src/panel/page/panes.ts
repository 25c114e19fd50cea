// The page as the agent reads it, its refs outlined over the live view, and the log of actions.

import { renderPage } from '../../js/page';
import { byId, make } from './dom';
import type { LogEntry, Outline, Point, Sight } from './socket';

const MOST_ENTRIES = 200;
/** An outline nearer the top than this has its label below. */
const LABEL_ROOM = 24;
let shownText = '';
/** The log follows its newest entry, unless the person has scrolled up to read. */
let following = true;
let pointedRef: string | undefined;

/** A line may have several controls. Inside quotes, what looks like a ref is the page's text. */
function lineFor(text: string): HTMLElement {
  const line = make('p', '');
  let part = line;
  for (const [piece, ref] of text.matchAll(/\[(e\d+)\]|"(?:[^"\\]|\\.)*"|[^"[]+|./g)) {
    if (ref) (part = line.appendChild(make('span', ''))).dataset.ref = ref;
    part.append(ref ? make('b', '', piece) : piece);
  }
  return line;
}

function outlineFor({ ref, from, to }: Outline, viewport: Point): HTMLElement {
  const outline = make('div', from.y < LABEL_ROOM ? 'at-top' : '', make('span', '', ref));
  const share = (length: number, axis: keyof Point): string => `${(100 * length) / viewport[axis]}%`;
  Object.assign(outline.style, {
    left: share(from.x, 'x'),
    top: share(from.y, 'y'),
    width: share(to.x - from.x, 'x'),
    height: share(to.y - from.y, 'y'),
  });
  return outline;
}

function point(ref: string | undefined): void {
  pointedRef = ref;
  for (const outline of byId('outlines').children) outline.classList.toggle('pointed', outline.textContent === ref);
}

/** Without a sight, there is no page to list. */
export function showRefs(sight?: Sight): void {
  byId('outlines').replaceChildren(
    ...(sight?.outlines ?? []).map((outline: Outline): HTMLElement => outlineFor(outline, sight!.viewport!)),
  );
  point(pointedRef);
  const text = sight ? (sight.page ? renderPage(sight.page) : shownText) : '';
  if (text !== shownText) byId('refs').replaceChildren(...(text ? text.split('\n').map(lineFor) : []));
  shownText = text;
}

function rowFor({ time, source, action, target, url, outcome, durationMs }: LogEntry): HTMLElement {
  const row = make(
    'p',
    `${source === 'panel' ? 'by-person' : ''} ${outcome === 'ok' ? '' : 'failed'}`,
    make('time', '', new Date(time).toLocaleTimeString([], { hourCycle: 'h23' })),
    make('span', 'source', source),
    make('b', '', action),
    make('span', 'subject', target ?? url?.replace(/^https?:\/\//, '') ?? ''),
    make('span', 'outcome', outcome === 'ok' ? `${durationMs} ms` : outcome),
  );
  row.title = [target, url].filter(Boolean).join('\n');
  return row;
}

function follow(): void {
  if (following) byId('log').scrollTop = byId('log').scrollHeight;
}

export function showEntries(entries: LogEntry[]): void {
  const log = byId('log');
  log.append(...entries.map(rowFor));
  while (log.childElementCount > MOST_ENTRIES) log.firstElementChild!.remove();
  follow();
}

export function wirePanes(): void {
  const log = byId('log');
  log.addEventListener('scroll', (): void => {
    following = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
  });
  new ResizeObserver(follow).observe(log);
  const outline = byId<HTMLInputElement>('outline');
  outline.addEventListener('change', (): boolean => byId('outlines').classList.toggle('all', outline.checked));
  byId('refs').addEventListener('mouseover', ({ target }: MouseEvent): void =>
    point((target as Element).closest<HTMLElement>('[data-ref]')?.dataset.ref),
  );
  byId('refs').addEventListener('mouseleave', (): void => point(undefined));
}
