// The agent's request for help, as a bar over the page in a browser's own window.

import { queryAll } from '../../dom/roots';

/** The bar goes by itself unless it is asked for again, so that a call which was cut off leaves none. */
const LINGER_MS = 1500;

let bar: HTMLElement | undefined;
let isDone = false;
let expiry: number | undefined;

/** Styles are set as properties, which no content security policy forbids. */
function make(tag: string, style: string, text: string = ''): HTMLElement {
  const element = document.createElementNS('http://www.w3.org/1999/xhtml', tag) as HTMLElement;
  element.style.cssText = style;
  element.textContent = text;
  return element;
}

function barFor(message: string): HTMLElement {
  const host = make('div', 'all:initial!important;position:fixed!important;inset:auto 16px 16px auto!important');
  const box = make(
    'div',
    'display:flex;gap:16px;align-items:center;max-width:420px;padding:12px 16px;border-radius:10px;background:#1b2030;color:#fff;font:14px/1.4 system-ui',
  );
  const done = make(
    'button',
    'padding:8px 16px;border:0;border-radius:8px;background:#f5ae52;color:#000;font:inherit;cursor:pointer',
    'Done',
  );
  done.addEventListener('click', ({ isTrusted }: Event): boolean => (isDone ||= isTrusted));
  box.append(make('span', 'overflow-wrap:anywhere', `The agent asks: ${message}`), done);
  host.attachShadow({ mode: 'closed' }).append(box);
  host.popover = 'manual';
  return host;
}

export function withdrawRequest(): void {
  bar?.remove();
  bar = undefined;
  isDone = false;
}

/** Answers whether Done has been pressed. */
export function showRequest(message: string): boolean {
  clearTimeout(expiry);
  expiry = setTimeout(withdrawRequest, LINGER_MS);
  bar ??= barFor(message);
  // Outside a modal dialog nothing can be pressed.
  const parent = queryAll('dialog:modal').at(-1) ?? document.documentElement;
  if (bar.parentNode !== parent) parent.appendChild(bar).showPopover();
  return isDone;
}
