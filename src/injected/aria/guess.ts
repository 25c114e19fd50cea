// A stand-in name for a control that has none.

import { isEditingHost, isField } from '../dom/field';
import { contentsOf, plainBox } from '../dom/geometry';
import { attribute, firstElement, flatChildren, flatParent, matches, tagOf, textContent } from '../dom/tree';
import { oneLine, wordsOf } from '../dom/wording';
import { plainText } from '../text/reader';

const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton', 'slider']);
const BOX_ROLES = new Set(['checkbox', 'radio', 'switch']);
const CONTROLS =
  'input:not([type=hidden]), select, textarea, button, [contenteditable], [role=textbox], [role=combobox], [role=checkbox], [role=radio], [role=switch]';

const LABELS = 'label,legend,[class*=label i]';
const BOUNDS =
  'body,form,tr,li,[role=row],:is(td,th,[role=gridcell],[role=cell]):not(:first-child:nth-last-child(2),:last-child:nth-child(2))';
const TOOLTIPS = [
  'data-tooltip',
  'data-tooltip-content',
  'data-tippy-content',
  'data-tip',
  'data-title',
  'data-original-title',
  'data-bs-title',
  'data-bs-original-title',
  'mattooltip',
];

type Side = 'previousSibling' | 'nextSibling';

/** Such as `kg`, after a field. */
const LONGEST_UNIT = 5;
const MOST_ANCESTORS = 3;
const MOST_SIBLINGS = 6;
const MOST_PARTS = 12;
const LONGEST_LABEL = 80;

const ICON_CLASS =
  /^(?:fa|bi|mdi|ti|ri|ph|pi|bx|la|ion|icon|ico|glyphicon|octicon|lucide|feather|codicon|dashicons)[-_]+(.+)$|^(.+?)[-_]+icon$/i;
const ICON_STYLE =
  /^(?:solid|regular|light|thin|bold|fill|duotone|brands|outlined?|fw|xs|sm|md|lg|\d*xl|\d+x?|small|medium|large|spin|left|right|only|button|btn|wrapper|container|icon|svg|has|with|mat)$/i;
const PART_OF_A_PAGE =
  /^(?:item|link|cell|row|col|box|card|flex|grid|block|inline|action|actions|primary|secondary|default|toolbar|inner|content|text)$/;
const ACTION_CLASS =
  /\b(?:close|dismiss|delete|remove|destroy|edit|search|menu|hamburger|next|prev|previous|play|pause|toggle|clear|copy|share|expand|collapse)\b/;

/** The lines of a neighbour; nothing if it is or holds a control, since text beyond that is the other control's. */
function linesOf(node: Node): string[] | undefined {
  if (
    node instanceof Element &&
    (matches(node, `${CONTROLS}, label[for], h1`) || Element.prototype.querySelector.call(node, CONTROLS))
  )
    return undefined;
  const text =
    node instanceof Element
      ? plainText(node, 4 * LONGEST_LABEL)
      : node instanceof Text
        ? oneLine(node.data, LONGEST_LABEL)
        : '';
  // An editor's line numbers.
  const letters = node instanceof Element && attribute(node, 'aria-hidden') === 'true' ? /\p{L}/u : /[\p{L}\p{N}]/u;
  return text.split('\n').filter((line: string): boolean => letters.test(line));
}

const isLabel = (node: Node): boolean => node instanceof Element && matches(node, LABELS);

function standsBeside(neighbour: Node, element: Element): boolean {
  const [mine, theirs] = [plainBox(element), contentsOf(neighbour).getBoundingClientRect()];
  return theirs.top < mine.bottom && theirs.bottom > mine.top;
}

/** The neighbours on one side that have text, nearest first, as far as the next control. */
function neighboursOf(from: Element, side: Side): { node: Node; lines: string[] }[] | undefined {
  const found: { node: Node; lines: string[] }[] = [];
  let node: Node | null = from[side];
  for (let along = 0; node && along < MOST_SIBLINGS; along++, node = node[side]) {
    const lines = linesOf(node);
    if (!lines) return found.length > 0 ? found : undefined;
    if (lines.length > 0) found.push({ node, lines });
  }
  return found;
}

/**
 * The label on one side of a field. The search leaves a wrapper only if the field is all that it holds, and never
 * leaves a row, or a cell of a table of data: what lies beyond belongs to something else.
 */
function textBeside(element: Element, side: Side, onlyLabels: boolean = false): string {
  let from: Element | undefined = element;
  for (let up = 0; from && up < MOST_ANCESTORS && !matches(from, BOUNDS); up++, from = flatParent(from)) {
    const neighbours = neighboursOf(from, side);
    if (!neighbours) return '';
    const [nearest] = neighbours;
    const label = neighbours.slice(0, 2).find(({ node }) => isLabel(node)) ?? (onlyLabels ? undefined : nearest);
    // Several lines are a label with its description only if they stand beside the field.
    const fits =
      label &&
      (label.lines.length === 1 || isLabel(label.node) || standsBeside(label.node, element)) &&
      label.lines[0].length <= LONGEST_LABEL;
    if (nearest) return fits ? label.lines[0].trim().replace(/\s*:$/, '') : '';
    const opposite = neighboursOf(from, side === 'nextSibling' ? 'previousSibling' : 'nextSibling');
    if (opposite?.some(({ node, lines }) => !standsBeside(node, element) || lines.join('').length > LONGEST_UNIT))
      return '';
  }
  return '';
}

/** A label that is not tied to its field still names it better than a placeholder does. */
export const labelBeside = (field: Element): string => textBeside(field, 'previousSibling', true);

/** `element` and its first few descendants. */
function partsOf(element: Element): Element[] {
  const parts = [element];
  for (let at = 0; at < parts.length && parts.length < MOST_PARTS; at++) {
    parts.push(
      ...flatChildren(parts[at])
        .filter((child) => child instanceof Element)
        .slice(0, MOST_PARTS),
    );
  }
  return parts;
}

function firstOf<T>(items: T[], read: (item: T) => string | null | undefined): string {
  for (const item of items) {
    const text = read(item);
    if (text) return text;
  }
  return '';
}

const firstAttribute = (element: Element, names: string[]): string =>
  firstOf(names, (name) => attribute(element, name)?.trim());

function fileStem(address: string): string {
  if (/^(?:data|blob):/i.test(address)) return '';
  return address
    .replace(/[?#].*/s, '')
    .split('/')
    .at(-1)!
    .replace(/\..*/, '');
}

function iconOf(part: Element): string {
  const tag = tagOf(part);
  const named = firstAttribute(
    part,
    tag.endsWith('icon') ? ['name', 'icon', 'data-icon'] : ['data-icon', 'data-lucide', 'data-feather', 'icon'],
  );
  if (named) return named;
  if (tag === 'use')
    return (
      firstAttribute(part, ['href', 'xlink:href'])
        .split('#')[1]
        ?.replace(/^icon[-_]/, '') ?? ''
    );
  return firstOf((attribute(part, 'class') ?? '').split(/\s+/), (name) => {
    const [, prefixed, suffixed] = ICON_CLASS.exec(name) ?? [];
    const icon = prefixed ?? suffixed;
    return icon && !ICON_STYLE.test(icon) ? icon : '';
  });
}

function linkTarget(element: Element): string {
  if (!(element instanceof HTMLAnchorElement) || !/^(?:https?|mailto|tel):$/.test(element.protocol)) return '';
  if (attribute(element, 'href')!.startsWith('#')) return element.hash;
  // A query may carry a token, and says little.
  return (element.host === location.host ? '' : element.host) + element.pathname;
}

// Frameworks make up ids such as ":r1:" and "mui-42", which say nothing.
function identifierOf(element: Element): string {
  return firstOf(['name', 'id'], (name) => {
    const identifier = attribute(element, name) ?? '';
    return /\p{L}{3}|^q$/u.test(identifier) &&
      !/[:«]|\d{3}|^(?:mui|radix|headlessui|ember|react|mat|_r_)(?![a-z])/.test(identifier)
      ? identifier
      : '';
  });
}

/** What a class says that an icon does. Classes that only style it, of which there are then many, say nothing. */
function classWord(element: Element): string {
  const classes = (attribute(element, 'class') ?? '').trim();
  const action = ACTION_CLASS.exec(wordsOf(classes))?.[0];
  const [first, ...others] = classes.split(/\s+/);
  if (action || others.length > 2 || !/^[a-z]+(?:[-_]+[a-z]+)*$/.test(first)) return action ?? '';
  return (
    first
      .split(/[-_]+/)
      .findLast((word: string): boolean => word.length > 2 && !ICON_STYLE.test(word) && !PART_OF_A_PAGE.test(word)) ??
    ''
  );
}

/** A lone symbol says less than its tooltip, or than its class beside it. */
export function symbolName(element: Element, symbol: string): string {
  return firstAttribute(element, ['title', ...TOOLTIPS]) || `${symbol} ${classWord(element)}`;
}

/** Test ids end in a record's number, and say that a button is one. */
const withoutSerials = (words: string): string =>
  words.replace(/^(?:btn|button) | (?:btn|button)$|(?: \S*\d\S*)+$/g, '');

function fromLooks(element: Element): string {
  const parts = partsOf(element);
  return (
    firstOf(parts, (part) => firstAttribute(part, [...TOOLTIPS, 'aria-label', 'title', 'alt'])) ||
    // Text hidden from assistive technology, such as a "×" or an icon font's ligature.
    plainText(element, LONGEST_LABEL)
      .replace(/\p{Co}/gu, '')
      .trim() ||
    wordsOf(firstOf(parts, iconOf)) ||
    withoutSerials(
      wordsOf(firstOf(parts, (part) => firstAttribute(part, ['data-action', 'data-testid', 'data-test', 'data-cy']))),
    ) ||
    linkTarget(element) ||
    firstOf(parts, (part) => (/^(?:img|input)$/.test(tagOf(part)) ? fileStem(attribute(part, 'src') ?? '') : '')) ||
    classWord(element)
  );
}

/** An empty box that the markup gives a colour is a swatch, and says nothing but that. */
function swatchOf(element: Element): string {
  if (firstElement(element) || textContent(element).trim() || !/background/.test(attribute(element, 'style') ?? ''))
    return '';
  const channels = /^rgb\((.*)\)/.exec(getComputedStyle(element).backgroundColor)?.[1].split(',');
  return channels
    ? ` #${channels.map((each: string): string => Number(each).toString(16).padStart(2, '0')).join('')}`
    : '';
}

function findGuess(element: Element, role: string): string {
  const before = (): string => textBeside(element, 'previousSibling');
  const after = (): string => textBeside(element, 'nextSibling');
  if (BOX_ROLES.has(role)) return after() || before() || identifierOf(element);
  if (FIELD_ROLES.has(role) || (isField(element) && element.type === 'file')) {
    return (
      firstAttribute(element, ['data-placeholder']) ||
      before() ||
      identifierOf(element) ||
      (isEditingHost(element) ? 'editor' : '')
    );
  }
  return /^(row|gridcell|\w+header)$/.test(role)
    ? ''
    : (fromLooks(element) || identifierOf(element)) + swatchOf(element);
}

/** The best guess at what an unnamed control is for, in at most `max + 1` characters. May be empty. */
export function guessName(element: Element, role: string, max: number): string {
  return role === 'heading' ? '' : oneLine(findGuess(element, role), max);
}
