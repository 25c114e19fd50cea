// Controls that a style sheet reveals while the pointer is over something.

import { areaOf, isPainted, plainBox } from '../dom/geometry';
import { flatClosest, flatParent, matches, previousElement, rootOf } from '../dom/tree';

/** `subject` is shown while `trigger` is hovered. */
interface Reveal {
  subject: string;
  trigger: string;
  undoes: Hiding[];
}
type Hiding = keyof typeof HIDING;
interface Sheet {
  ruleCount: number;
  reveals: Reveal[];
}

const HIDING = { display: 'none', visibility: 'hidden', opacity: '0' };
const PROPERTIES = Object.keys(HIDING) as Hiding[];
const HOVER = /:not\(:hover\)|(?<!\\):hover/g;
const sheets = new WeakMap<CSSStyleSheet, Sheet>();
/** Other origins' sheets by address: a readable copy, or nothing while the browser has not handed it over. */
const copies = new Map<string, CSSStyleSheet | undefined>();
let byRoot = new WeakMap<Node, Reveal[]>();

export function forgetReveals(): void {
  byRoot = new WeakMap();
}

/** The ways of hiding that hovering undoes, by a rule that shows on `:hover` or one that hides on `:not(:hover)`. */
function undoneBy(selector: string, style: CSSStyleDeclaration): Hiding[] {
  const hides = selector.includes(':not(:hover)');
  return PROPERTIES.filter(
    (property: Hiding): boolean => style[property] !== '' && (style[property] === HIDING[property]) === hides,
  );
}

function collect(rules: CSSRuleList, parent: string, found: Reveal[]): void {
  for (let index = 0; index < rules.length; index++) {
    const rule = rules[index] as CSSStyleRule;
    const own: string | undefined = rule.selectorText;
    const selector = own === undefined ? parent : parent === '' ? own : own.replaceAll('&', `:is(${parent})`);
    const undoes = selector.includes(':hover') && rule.style ? undoneBy(selector, rule.style) : [];
    if (undoes.length > 0) {
      for (const part of selector.split(/,(?![^(]*\))/)) {
        const trigger = /^(.*?(?<!\\):hover\)?[^\s>+~]*)/.exec(part)?.[1].replace(HOVER, ':is(*)');
        const subject = part.replace(HOVER, ':is(*)');
        if (trigger && CSS.supports(`selector(${subject})`) && !subject.includes('::'))
          found.push({ subject, undoes, trigger: CSS.supports(`selector(${trigger})`) ? trigger : '*' });
      }
    }
    if (rule instanceof CSSImportRule && rule.styleSheet) found.push(...revealsOf(rule.styleSheet));
    else if (rule.cssRules?.length && !(rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches))
      collect(rule.cssRules, selector, found);
  }
}

function revealsOfForeign(address: string): Reveal[] {
  const copy = copies.get(address);
  copies.set(address, copy);
  return copy ? revealsOf(copy) : [];
}

/** The addresses of sheets that were needed and have not been handed over. */
export const wantedSheets = (): string[] =>
  [...copies.keys()].filter((address: string): boolean => !copies.get(address));

/** Returns whether the sheet reveals anything. */
export function learnSheet(address: string, text: string): boolean {
  const copy = new CSSStyleSheet();
  // A copy can import nothing, and would say so in the page's console.
  copy.replaceSync(text.replaceAll('@import', '@ignored'));
  copies.set(address, copy);
  return revealsOf(copy).length > 0;
}

function revealsOf(sheet: CSSStyleSheet): Reveal[] {
  let rules: CSSRuleList;
  try {
    rules = sheet.cssRules;
  } catch {
    return revealsOfForeign(sheet.href!);
  }
  let known = sheets.get(sheet);
  if (known?.ruleCount !== rules.length) {
    sheets.set(sheet, (known = { ruleCount: rules.length, reveals: [] }));
    collect(rules, '', known.reveals);
  }
  return known.reveals;
}

function revealsFor(element: Element): Reveal[] {
  const root = rootOf(element);
  let found = byRoot.get(root);
  if (!found) byRoot.set(root, (found = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(revealsOf)));
  return found;
}

function triggerFor(subject: Element, trigger: string): Element | undefined {
  const shown = (element: Element): boolean =>
    matches(element, trigger) && isPainted(element) && areaOf(plainBox(element)) > 0;
  for (let level: Element | undefined = subject; level; level = flatParent(level)) {
    if (shown(level)) return level;
    const before = previousElement(level);
    if (trigger !== '*' && before && shown(before)) return before;
  }
  return undefined;
}

function ownHiding(element: Element): Hiding[] {
  const [style, parent] = [getComputedStyle(element), flatParent(element)];
  const inherited = (property: Hiding): boolean =>
    property === 'visibility' && !!parent && getComputedStyle(parent).visibility === 'hidden';
  return PROPERTIES.filter((property: Hiding): boolean => style[property] === HIDING[property] && !inherited(property));
}

/** What to hover so that `element` shows, if hovering is all it takes. Of a menu in a menu, the first to hover. */
export function hoverTriggerOf(element: Element): Element | undefined {
  const all = revealsFor(element);
  const hider =
    all.length > 0 ? flatClosest(element, (each: Element): boolean => ownHiding(each).length > 0) : undefined;
  const parent = hider && flatParent(hider);
  if (!parent) return undefined;
  const applying = all.filter(({ subject }: Reveal): boolean => matches(hider, subject));
  const undone = applying.flatMap(({ undoes }: Reveal): Hiding[] => undoes);
  if (!ownHiding(hider).every((property: Hiding): boolean => undone.includes(property))) return undefined;
  return isPainted(parent) ? (triggerFor(hider, applying[0].trigger) ?? parent) : hoverTriggerOf(parent);
}
