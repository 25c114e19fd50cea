// An element's role, after WAI-ARIA and HTML-AAM.

import { isEditingHost } from '../dom/field';
import { attribute, flatClosest, flatParent, matches, tagOf } from '../dom/tree';
import { isBlank } from '../dom/wording';
import { drawnRole } from './looks';

const ROLES = new Set(
  `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox
  comment complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell
  group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation none note option paragraph progressbar radio radiogroup region row
  rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript suggestion
  superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`.split(
    /\s+/,
  ),
);

const table = (entries: Record<string, string>): Map<string, string> => new Map(Object.entries(entries));

const SYNONYMS = table({
  'presentation': 'none',
  'image': 'img',
  'directory': 'list',
  'graphics-symbol': 'img',
  'graphics-object': 'group',
  'doc-backlink': 'link',
  'doc-biblioref': 'link',
  'doc-glossref': 'link',
  'doc-noteref': 'link',
});

const BY_TAG = table({
  address: 'group',
  article: 'article',
  aside: 'complementary',
  blockquote: 'blockquote',
  button: 'button',
  caption: 'caption',
  code: 'code',
  datalist: 'listbox',
  dd: 'definition',
  del: 'deletion',
  details: 'group',
  dfn: 'term',
  dialog: 'dialog',
  dt: 'term',
  em: 'emphasis',
  fieldset: 'group',
  figure: 'figure',
  form: 'form',
  h1: 'heading',
  h2: 'heading',
  h3: 'heading',
  h4: 'heading',
  h5: 'heading',
  h6: 'heading',
  hgroup: 'group',
  hr: 'separator',
  ins: 'insertion',
  li: 'listitem',
  main: 'main',
  mark: 'mark',
  math: 'math',
  menu: 'list',
  meter: 'meter',
  nav: 'navigation',
  ol: 'list',
  optgroup: 'group',
  option: 'option',
  output: 'status',
  p: 'paragraph',
  progress: 'progressbar',
  s: 'deletion',
  search: 'search',
  strong: 'strong',
  sub: 'subscript',
  summary: 'button',
  sup: 'superscript',
  svg: 'img',
  table: 'table',
  tbody: 'rowgroup',
  textarea: 'textbox',
  tfoot: 'rowgroup',
  thead: 'rowgroup',
  time: 'time',
  tr: 'row',
  ul: 'list',
});

const BY_INPUT_TYPE = table({
  button: 'button',
  checkbox: 'checkbox',
  file: 'button',
  hidden: 'generic',
  image: 'button',
  number: 'spinbutton',
  radio: 'radio',
  range: 'slider',
  reset: 'button',
  search: 'searchbox',
  submit: 'button',
});

const MAY_BE_DRAWN = new Set(['div', 'span', 'button']);
const SUGGESTING_TYPES = new Set(['text', 'search', 'email', 'tel', 'url']);

// An element that takes focus, or has a global ARIA attribute, cannot be presentational.
const NEVER_PRESENTATIONAL = `a[href], area[href], :enabled, summary, iframe, [tabindex], [contenteditable],
  [aria-label], [aria-labelledby], [aria-describedby], [aria-description], [aria-details], [aria-controls], [aria-owns],
  [aria-live], [aria-atomic], [aria-busy], [aria-relevant], [aria-current], [aria-flowto], [aria-keyshortcuts]`;

const hasOwnName = (element: Element): boolean =>
  ['aria-label', 'aria-labelledby', 'title'].some((name) => !isBlank(attribute(element, name) ?? ''));

const isWithin = (element: Element, selector: string): boolean =>
  !!flatClosest(flatParent(element), (each) => matches(each, selector));

function declaredRole(element: Element, tokens: string): string | undefined {
  for (const token of tokens.toLowerCase().split(/[ \t\n\f\r]+/)) {
    const role = SYNONYMS.get(token) ?? token;
    if (!ROLES.has(role) || ((role === 'region' || role === 'form') && !hasOwnName(element))) continue;
    return role === 'none' && matches(element, NEVER_PRESENTATIONAL) ? undefined : role;
  }
  return undefined;
}

function nativeRole(element: Element): string {
  const tag = tagOf(element);
  switch (tag) {
    case 'a':
    case 'area':
      return (attribute(element, 'href') ?? attribute(element, 'xlink:href')) === null ? 'generic' : 'link';
    case 'input': {
      const { type, list } = element as HTMLInputElement;
      return list && SUGGESTING_TYPES.has(type) ? 'combobox' : (BY_INPUT_TYPE.get(type) ?? 'textbox');
    }
    case 'select': {
      const { multiple, size } = element as HTMLSelectElement;
      return multiple || size > 1 ? 'listbox' : 'combobox';
    }
    case 'img':
      return attribute(element, 'alt') === '' && !matches(element, NEVER_PRESENTATIONAL) ? 'none' : 'img';
    case 'section':
      return hasOwnName(element) ? 'region' : 'generic';
    case 'header':
    case 'footer':
      if (isWithin(element, 'article, aside, main, nav, section')) return 'generic';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'td':
      return isWithin(element, '[role=grid], [role=treegrid]') ? 'gridcell' : 'cell';
    case 'th':
      return matches(element, '[scope^=row i], :not([scope]):has(~ td):not(thead *)') ? 'rowheader' : 'columnheader';
    default:
      return (MAY_BE_DRAWN.has(tag) && drawnRole(element)) || (BY_TAG.get(tag) ?? 'generic');
  }
}

/** The role of `element`: `generic` when it has none, `none` when it is presentational. */
export function roleOf(element: Element): string {
  const tokens = attribute(element, 'role');
  return (tokens && declaredRole(element, tokens)) || (isEditingHost(element) ? 'textbox' : nativeRole(element));
}
