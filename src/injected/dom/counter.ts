// The values of CSS counters, which no DOM call reports, found by replaying the document's styles.

import { firstElement, nextElement } from './tree';

export type Pseudo = '::before' | '::after';

interface Counter {
  name: string;
  value: number;
  /** The counter lasts until this element ends. */
  scope: Element;
}

const MOST_ELEMENTS = 3000;

let replayed: Record<Pseudo, Map<Element, Counter[]>> | undefined;

export function forgetCounters(): void {
  replayed = undefined;
}

const changesIn = (property: string): [name: string, amount: number][] =>
  Array.from(property.matchAll(/(\S+) (-?\d+)/g), ([, name, amount]) => [name, Number(amount)]);

function applyStyle(counters: Counter[], style: CSSStyleDeclaration, scope: Element): void {
  const innermost = (name: string, isReset = false): Counter => {
    const found = counters.findLast((each) => each.name === name);
    if (found && (!isReset || found.scope === scope)) return found;
    const created = { name, value: 0, scope };
    counters.push(created);
    return created;
  };
  for (const [name, amount] of changesIn(style.counterReset)) innermost(name, true).value = amount;
  for (const [name, amount] of changesIn(style.counterIncrement)) innermost(name).value += amount;
  for (const [name, amount] of changesIn(style.counterSet)) innermost(name).value = amount;
}

function replay(): Record<Pseudo, Map<Element, Counter[]>> {
  const found = { '::before': new Map<Element, Counter[]>(), '::after': new Map<Element, Counter[]>() };
  let counters: Counter[] = [];
  const visitPseudo = (element: Element, pseudo: Pseudo): void => {
    const style = getComputedStyle(element, pseudo);
    if (style.content === 'none') return;
    applyStyle(counters, style, element);
    found[pseudo].set(
      element,
      counters.map((each) => ({ ...each })),
    );
  };
  const open: Element[] = [];
  let next: Element | null = document.documentElement;
  for (let left = MOST_ELEMENTS; left > 0 && (next || open.length > 0);) {
    if (!next) {
      const ended = open.pop()!;
      visitPseudo(ended, '::after');
      counters = counters.filter((each) => each.scope !== ended);
      next = nextElement(ended);
      continue;
    }
    left--;
    const style = getComputedStyle(next);
    if (style.display === 'none') {
      next = nextElement(next);
      continue;
    }
    applyStyle(counters, style, open.at(-1) ?? next);
    visitPseudo(next, '::before');
    open.push(next);
    next = firstElement(next);
  }
  return found;
}

/** The counters called `name` at a pseudo-element, outermost first. None are known far down a long page. */
export function countersAt(element: Element, pseudo: Pseudo, name: string): number[] {
  replayed ??= replay();
  return (replayed[pseudo].get(element) ?? []).filter((each) => each.name === name).map((each) => each.value);
}
