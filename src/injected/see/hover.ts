// Controls that a style sheet reveals while the pointer is over something.

import { flatClosest, flatParent, matches, previousElement, rootOf } from '../tree';
import { areaOf, isPainted, plainBox } from './geometry';

/** `subject` is shown while `trigger` is hovered. */
interface Reveal { subject: string; trigger: string }
interface Sheet { ruleCount: number; reveals: Reveal[] }

const HOVER = /:not\(:hover\)|(?<!\\):hover/g;
const sheets = new WeakMap<CSSStyleSheet, Sheet>();
let byRoot = new WeakMap<Node, Reveal[]>();

export function forgetReveals(): void {
  byRoot = new WeakMap();
}

function reveals(selector: string, { display, visibility, opacity }: CSSStyleDeclaration): boolean {
  if (selector.includes(':not(:hover)')) return display === 'none' || visibility === 'hidden' || opacity === '0';
  return (display !== '' && display !== 'none') || visibility === 'visible' || (opacity !== '' && opacity !== '0');
}

function collect(rules: CSSRuleList, parent: string, found: Reveal[]): void {
  for (let index = 0; index < rules.length; index++) {
    const rule = rules[index] as CSSStyleRule;
    const own: string | undefined = rule.selectorText;
    const selector = own === undefined ? parent : parent === '' ? own : own.replaceAll('&', `:is(${parent})`);
    if (rule.style && selector.includes(':hover') && reveals(selector, rule.style)) {
      for (const part of selector.split(/,(?![^(]*\))/)) {
        const trigger = /^(.*?(?<!\\):hover\)?[^\s>+~]*)/.exec(part)?.[1].replace(HOVER, ':is(*)');
        const subject = part.replace(HOVER, ':is(*)');
        if (trigger && CSS.supports(`selector(${subject})`) && !subject.includes('::')) found.push({ subject, trigger: CSS.supports(`selector(${trigger})`) ? trigger : '*' });
      }
    }
    if (rule instanceof CSSImportRule && rule.styleSheet) found.push(...revealsOf(rule.styleSheet));
    else if (rule.cssRules?.length && !(rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches)) collect(rule.cssRules, selector, found);
  }
}

function revealsOf(sheet: CSSStyleSheet): Reveal[] {
  let rules: CSSRuleList;
  try {
    rules = sheet.cssRules;
  } catch {
    // Another origin's sheet cannot be read.
    return [];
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
  const shown = (element: Element): boolean => matches(element, trigger) && isPainted(element) && areaOf(plainBox(element)) > 0;
  for (let level: Element | undefined = subject; level; level = flatParent(level)) {
    if (shown(level)) return level;
    const before = previousElement(level);
    if (trigger !== '*' && before && shown(before)) return before;
  }
  return undefined;
}

function hidesItself(element: Element): boolean {
  const { display, visibility, opacity } = getComputedStyle(element);
  const parent = flatParent(element);
  return display === 'none' || opacity === '0' || (visibility !== 'visible' && !!parent && getComputedStyle(parent).visibility === 'visible');
}

/** What to hover so that `element` shows, if hovering is all it takes. */
export function hoverTriggerOf(element: Element): Element | undefined {
  const all = revealsFor(element);
  const hider = all.length > 0 ? flatClosest(element, hidesItself) : undefined;
  const parent = hider && flatParent(hider);
  if (!parent || !isPainted(parent)) return undefined;
  const reveal = all.find(({ subject }: Reveal): boolean => matches(hider, subject));
  return reveal && (triggerFor(hider, reveal.trigger) ?? parent);
}
