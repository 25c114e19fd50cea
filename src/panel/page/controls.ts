// The tabs, the toolbar, and a page's dialog.

import { byId, onEnter } from './dom';
import { call, send, type Overview, type Standing, type Tab } from './socket';

const address = byId<HTMLInputElement>('address');
const answer = byId<HTMLInputElement>('dialog-text');
const rows = new Map<string, HTMLElement>();
let currentUrl = '';
/** What the person is writing in the address bar is not overwritten. */
let editing = false;
let shownDialog = 'null';

function rowFor(id: string): HTMLElement {
  const row = byId<HTMLTemplateElement>('tab').content.firstElementChild!.cloneNode(true) as HTMLElement;
  row.children[0].addEventListener('click', (): void => call('selectTab', id));
  row.children[1].addEventListener('click', (): void => call('closeTab', id));
  rows.set(id, row);
  return byId('tabs').appendChild(row);
}

/** Rows are kept, not rebuilt, so that the keyboard's focus stays where it is. */
function showTabs(tabs: Tab[]): void {
  for (const [id, row] of rows) {
    if (tabs.some((tab: Tab): boolean => tab.id === id)) continue;
    if (row.contains(document.activeElement)) byId('new-tab').focus();
    row.remove();
    rows.delete(id);
  }
  for (const { id, title, url, active } of tabs) {
    const row = rows.get(id) ?? rowFor(id);
    const name = url === 'about:blank' ? 'Blank page' : title || url;
    if (active && !row.classList.contains('current')) row.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    row.classList.toggle('current', active);
    Object.assign(row.children[0], { textContent: name, title: `${name}\n${url}`, ariaCurrent: String(active) });
    row.children[1].ariaLabel = `Close ${name}`;
  }
}

function showDialog(dialog: Standing['dialog']): void {
  if (shownDialog === JSON.stringify(dialog)) return;
  shownDialog = JSON.stringify(dialog);
  const wasUsingPage = byId('stage').contains(document.activeElement);
  byId('dialog').hidden = !dialog;
  byId('dialog-message').textContent =
    dialog?.type === 'beforeunload' ? 'Leave this page? Changes may not be saved.' : (dialog?.message ?? '');
  answer.hidden = dialog?.type !== 'prompt' && dialog?.type !== 'auth';
  answer.value = dialog?.defaultValue ?? '';
  if (wasUsingPage) (dialog ? (answer.hidden ? byId('dismiss') : answer) : byId('picture')).focus();
}

function showAddress(): void {
  editing = false;
  if (address.value === currentUrl) return;
  address.value = currentUrl;
  // Otherwise what is typed next would be added to the new address.
  if (document.activeElement === address) address.select();
}

export function showOverview({ tabs, current }: Overview): void {
  showTabs(tabs);
  showDialog(current?.dialog ?? null);
  currentUrl = tabs.find(({ active, url }: Tab): boolean => active && url !== 'about:blank')?.url ?? '';
  if (!editing) showAddress();
  byId('back').disabled = !current?.canGoBack;
  byId('forward').disabled = !current?.canGoForward;
  byId('reload').disabled = byId('screenshot').disabled = !current;
  document.body.classList.toggle('loading', !!current?.loading);
}

export function showControl(takenOver: boolean): void {
  document.body.classList.toggle('taken-over', takenOver);
  byId('take-over').textContent = takenOver ? 'Hand back' : 'Take over';
  byId('status').textContent = takenOver ? 'You have control' : 'Agent has control';
}

export function wireControls(): void {
  const onClick = (id: string, act: () => unknown): void => byId(id).addEventListener('click', act);
  const accept = (): void => call('answerDialog', true, answer.hidden ? null : answer.value);
  for (const method of ['back', 'forward', 'reload']) onClick(method, (): void => call(method));
  onClick('screenshot', (): void => call('screenshot', { save: true }));
  onClick('take-over', (): boolean => send({ takeOver: !document.body.classList.contains('taken-over') }));
  onClick('new-tab', (): void => {
    call('open', 'about:blank');
    address.focus();
  });
  onClick('dismiss', (): void => call('answerDialog', false));
  onClick('accept', accept);
  onEnter(answer, accept);

  onEnter(address, (): void => {
    editing = false;
    if (address.value.trim()) call('navigate', address.value);
  });
  address.addEventListener('input', (): void => {
    editing = true;
  });
  address.addEventListener('focus', (): void => address.select());
  address.addEventListener('blur', (): void => {
    if (document.hasFocus()) showAddress();
  });
  address.addEventListener('keydown', ({ key }: KeyboardEvent): void => {
    if (key === 'Escape') showAddress();
  });
}
