// Which elements the style sheets might give text before or after. Asking an element costs several
// times the rest of its name, and on most pages hardly any has such text.

import { matches, rootOf, shadowOf } from './tree';

/** Reading more rules than this would cost more than it saves. */
const MOST_RULES = 1000;
const ANY = '*';

interface Scan {
  first: CSSRule | undefined;
  count: number;
  selectors: string[];
}

const scans = new WeakMap<CSSStyleSheet, Scan>();
let candidates: string | undefined;

export function forgetSheets(): void {
  candidates = undefined;
}

function scanRules(rules: CSSRuleList): string[] {
  const selectors: string[] = [];
  const lists = [{ rules, isNested: false }];
  let left = MOST_RULES;
  for (const list of lists) {
    left -= list.rules.length;
    if (left < 0) return [ANY];
    for (let at = 0; at < list.rules.length; at++) {
      const rule = list.rules[at];
      const isStyle = rule instanceof CSSStyleRule;
      if (
        isStyle &&
        /::(?:before|after)/.test(rule.selectorText) &&
        !/^(?:none|"[\s\p{Co}]*"|)$/u.test(rule.style.content)
      ) {
        // A nested, scoped or namespaced selector means nothing on its own.
        if (list.isNested || /[&|]|:scope/.test(rule.selectorText)) return [ANY];
        selectors.push(rule.selectorText.replace(/::(?:before|after)/g, ':is(*)'));
      }
      const inner =
        rule instanceof CSSImportRule ? rule.styleSheet?.cssRules : (rule as Partial<CSSGroupingRule>).cssRules;
      if (inner?.length) lists.push({ rules: inner, isNested: list.isNested || isStyle || 'start' in rule });
      else if (rule instanceof CSSImportRule) return [ANY];
    }
  }
  return selectors;
}

function scanSheet(sheet: CSSStyleSheet): string[] {
  const rules = sheet.cssRules;
  let scan = scans.get(sheet);
  if (scan?.count !== rules.length || scan.first !== rules[0]) {
    scans.set(sheet, (scan = { first: rules[0], count: rules.length, selectors: scanRules(rules) }));
  }
  return scan.selectors;
}

function findCandidates(): string {
  try {
    const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
    if (sheets.reduce((sum, sheet) => sum + sheet.cssRules.length, 0) > MOST_RULES) return ANY;
    const selectors = sheets.flatMap(scanSheet);
    if (selectors.includes(ANY)) return ANY;
    return selectors.length > 0 ? `:is(${selectors.join()})` : '';
  } catch {
    // The rules of a sheet from another origin cannot be read.
    return ANY;
  }
}

/** False only when `element` is known to have no text in `::before` or `::after`. */
export function mayHavePseudoText(element: Element): boolean {
  if (element instanceof SVGElement) return false;
  candidates ??= findCandidates();
  if (candidates === ANY || shadowOf(element) || rootOf(element) !== document) return true;
  return candidates !== '' && matches(element, candidates);
}
