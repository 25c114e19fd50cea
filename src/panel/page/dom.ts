// Finding and making elements. Text only ever goes in as text.

export const byId = <T extends HTMLElement = HTMLButtonElement>(id: string): T => document.getElementById(id) as T;

export function make(tag: string, className: string, ...content: (string | Node)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...content);
  return element;
}

const NOTICE_MS = 7000;
let noticeTimer: number | undefined;

export function notify(text: string): void {
  byId('notice').textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout((): void => byId('notice').replaceChildren(), NOTICE_MS);
}
