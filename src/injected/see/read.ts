// The page's text, and news of changes to it.

import { frameIdOf } from '../dom/frames';
import { shadowRoots } from '../dom/roots';
import type { Part } from '../generated/calls';
import { textOf } from '../text/reader';
import { folded } from './matching';
import { identifyAlone } from './refs';
import { Rows } from './rows';
import { forgetCaches } from './survey';

export function read(root: Element | null, markdown: boolean, max: number): Part[] {
  if (!root) return [];
  forgetCaches();
  const rows = new Rows();
  const parts = textOf(root, { markdown, max, refOf: (link: Element): number => identifyAlone(link, rows) });
  return parts.flatMap((part: string | number | Element): Part | [] => {
    if (!(part instanceof Element)) return part;
    const frame = frameIdOf(part);
    return frame === undefined ? [] : { frame };
  });
}

export function showsText(wanted: string): boolean {
  if (!document.documentElement) return false;
  forgetCaches();
  const parts = textOf(document.documentElement, { markdown: false, max: Infinity, refOf: (): number => 0 });
  return folded(parts.filter((part: unknown): boolean => typeof part === 'string').join(' ')).includes(folded(wanted));
}

let change: Promise<void> | undefined;

/** Resolves when the document next changes in a way that could show or hide something. */
export function nextChange(): Promise<void> {
  return (change ??= new Promise((done: () => void): void => {
    const stop = new AbortController();
    const changed = (): void => {
      observer.disconnect();
      stop.abort();
      change = undefined;
      done();
    };
    const observer = new MutationObserver(changed);
    for (const root of [document, ...shadowRoots()]) {
      observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
      for (const type of ['transitionend', 'animationend', 'load', 'input', 'toggle'])
        root.addEventListener(type, changed, { capture: true, signal: stop.signal });
    }
  }));
}
