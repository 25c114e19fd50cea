// The tabs, the toolbar, and who has control.

import { byId, notify } from './dom';
import { pose } from './question';
import { ask, call, perform, send, type Needs, type Overview, type Tab } from './socket';

const address = byId<HTMLInputElement>('address');
const rows = new Map<string, HTMLElement>();
let currentUrl = '';
/** What the person is writing in the address bar is not overwritten. */
let editing = false;

async function closeTab(id: string): Promise<unknown> {
  if (!(await ask('unsaved', { tab: id }))?.unsaved) return call('closeTab', id);
  const answered = (accepted: boolean): unknown => accepted && call('closeTab', id);
  return pose('closing', {
    title: 'Close this tab?',
    message: 'Changes may not be saved.',
    buttons: ['Cancel', 'Close'],
    answered,
  });
}

function rowFor(id: string): HTMLElement {
  const row = byId<HTMLTemplateElement>('tab').content.firstElementChild!.cloneNode(true) as HTMLElement;
  row.children[0].addEventListener('click', (): unknown => call('selectTab', id));
  row.children[1].addEventListener('click', (): unknown => closeTab(id));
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

function showAddress(): void {
  editing = false;
  if (address.value === currentUrl) return;
  address.value = currentUrl;
  // Otherwise what is typed next would be added to the new address.
  if (document.activeElement === address) address.select();
}

export function showOverview({ tabs, current }: Overview): void {
  showTabs(tabs);
  currentUrl = tabs.find(({ active, url }: Tab): boolean => active && url !== 'about:blank')?.url ?? '';
  if (!editing) showAddress();
  byId('back').disabled = !current?.canGoBack;
  byId('forward').disabled = !current?.canGoForward;
  byId('reload').disabled = byId('screenshot').disabled = !current;
  byId('stop').hidden = !current?.loading;
  document.body.classList.toggle('loading', !!current?.loading);
}

export function showControl(takenOver: boolean): void {
  document.body.classList.toggle('taken-over', takenOver);
  byId('take-over').textContent = takenOver ? 'Hand back' : 'Take over';
  byId('status').textContent = takenOver ? 'You have control' : 'Agent has control';
}

export function showNeeds({ request, held }: Needs): void {
  byId('held').textContent = held.length ? `The agent waits with: ${held.join(', ')}` : '';
  byId('needs').textContent = request ? `The agent asks: ${request} Press Hand back when you are done.` : '';
}

/** The address on show may have had a secret taken out. */
function go(): void {
  editing = false;
  if (!address.value.includes('[redacted]')) return void (address.value.trim() && call('navigate', address.value));
  if (address.value === currentUrl) void call('reload');
  else notify('A part of that address is hidden, as [redacted]. Enter the whole address.');
}

export function wireControls(): void {
  const onClick = (id: string, act: () => unknown): void => byId(id).addEventListener('click', act);
  for (const method of ['back', 'forward', 'reload']) onClick(method, (): unknown => call(method));
  onClick('stop', (): boolean => perform('stop'));
  onClick('screenshot', (): unknown => call('screenshot', { save: true }));
  onClick('take-over', (): boolean => send({ takeOver: !document.body.classList.contains('taken-over') }));
  onClick('new-tab', (): void => {
    void call('open', 'about:blank');
    address.focus();
  });

  address.addEventListener('input', (): void => {
    editing = true;
  });
  address.addEventListener('focus', (): void => address.select());
  address.addEventListener('blur', (): void => {
    if (document.hasFocus()) showAddress();
  });
  address.addEventListener('keydown', ({ key, isComposing }: KeyboardEvent): void => {
    if (key === 'Enter' && !isComposing) go();
    if (key === 'Escape') showAddress();
  });
}
