// A stand-in name for a control that has none.

import { isEditingHost, isField } from '../dom/field';
import { attribute, flatChildren, flatParent, matches, tagOf } from '../dom/tree';
import { oneLine, wordsOf } from '../dom/wording';
import { plainText } from '../text/reader';

const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton', 'slider']);
const BOX_ROLES = new Set(['checkbox', 'radio', 'switch']);
const CONTROLS =
  'input:not([type=hidden]), select, textarea, button, [contenteditable], [role=textbox], [role=combobox], [role=checkbox], [role=radio], [role=switch]';

const MOST_ANCESTORS = 3;
const MOST_SIBLINGS = 6;
const MOST_PARTS = 12;
const LONGEST_LABEL = 80;

const ICON_CLASS =
  /^(?:fa|bi|mdi|ti|ri|ph|pi|bx|la|ion|icon|ico|glyphicon|octicon|lucide|feather|codicon|dashicons)[-_]+(.+)$|^(.+?)[-_]+icon$/i;
const ICON_STYLE =
  /^(?:solid|regular|light|thin|bold|fill|duotone|brands|outlined?|fw|xs|sm|md|lg|\d*xl|\d+x?|small|medium|large|spin|left|right|only|button|btn|wrapper|container|icon|svg|has|with|mat)$/i;
const ACTION_CLASS =
  /\b(?:close|dismiss|delete|remove|destroy|edit|search|menu|hamburger|next|prev|previous|play|pause|toggle|clear|copy|share|expand|collapse)\b/;

/** The text of a neighbour; nothing if it is or holds a control, since text beyond that is the other control's. */
function neighbourText(node: Node): string | undefined {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element)) return '';
  if (matches(node, `${CONTROLS}, label[for], h1`) || Element.prototype.querySelector.call(node, CONTROLS))
    return undefined;
  const text = plainText(node, LONGEST_LABEL);
  // An editor's line numbers.
  return attribute(node, 'aria-hidden') === 'true' && !/\p{L}/u.test(text) ? '' : text;
}

function textBeside(element: Element, side: 'previousSibling' | 'nextSibling'): string {
  let from: Element | undefined = element;
  for (let up = 0; from && up < MOST_ANCESTORS && !matches(from, 'body, form, tr, li'); up++, from = flatParent(from)) {
    let node: Node | null = from[side];
    for (let along = 0; node && along < MOST_SIBLINGS; along++, node = node[side]) {
      const text = neighbourText(node);
      if (text === undefined) return '';
      const line = oneLine(text, LONGEST_LABEL);
      if (/[\p{L}\p{N}]/u.test(line)) return line.length > LONGEST_LABEL ? '' : line.replace(/\s*:$/, '');
    }
  }
  return '';
}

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

function fromLooks(element: Element): string {
  const parts = partsOf(element);
  return (
    firstOf(parts, (part) =>
      firstAttribute(part, ['data-tooltip', 'data-original-title', 'data-bs-title', 'aria-label', 'title', 'alt']),
    ) ||
    // Text hidden from assistive technology, such as a "×" or an icon font's ligature.
    plainText(element, LONGEST_LABEL)
      .replace(/\p{Co}/gu, '')
      .trim() ||
    wordsOf(firstOf(parts, iconOf)) ||
    wordsOf(firstOf(parts, (part) => firstAttribute(part, ['data-testid', 'data-test', 'data-cy', 'data-action']))) ||
    linkTarget(element) ||
    firstOf(parts, (part) => (/^(?:img|input)$/.test(tagOf(part)) ? fileStem(attribute(part, 'src') ?? '') : '')) ||
    (ACTION_CLASS.exec(wordsOf(attribute(element, 'class') ?? ''))?.[0] ?? '')
  );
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
  return fromLooks(element) || identifierOf(element) || after() || before();
}

/** The best guess at what an unnamed control is for, in at most `max + 1` characters. May be empty. */
export function guessName(element: Element, role: string, max: number): string {
  return role === 'heading' ? '' : oneLine(findGuess(element, role), max);
}
