// An element's accessible name, after the accname and HTML-AAM specifications.

import { forgetCounters } from '../dom/counter';
import { captionOf } from '../dom/field';
import { forgetLabels, labelledBy, labelsOf, referencedBy } from '../dom/label';
import { pseudoText } from '../dom/pseudo-text';
import { isSecretField } from '../dom/secret';
import { forgetSheets, mayHavePseudoText } from '../dom/sheets';
import { attribute, firstChild, flatChildren, flatClosest, matches, tagOf } from '../dom/tree';
import { inCase, isBlank, oneLine } from '../dom/wording';
import { roleOf } from './role';
import { valueOf } from './state';

const NAMED_BY_CONTENT = new Set(
  `button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio row
  rowheader switch tab tooltip treeitem`.split(/\s+/),
);

/** Inside another element's name, these stand for their value. */
const VALUED = new Set([
  'textbox',
  'searchbox',
  'combobox',
  'listbox',
  'slider',
  'spinbutton',
  'scrollbar',
  'progressbar',
  'meter',
]);

/** A submenu or subtree is not part of the name of the item that holds it. */
const CONTAINERS = new Set(['menu', 'menubar', 'tree', 'treegrid', 'dialog', 'alertdialog', 'tabpanel']);

const NEVER_TEXT = new Set(['script', 'style', 'template', 'noscript', 'title', 'desc', 'metadata', 'defs']);
const SHAPES = new Set(['path', 'use', 'circle', 'rect', 'line', 'polyline', 'polygon', 'ellipse']);
const CHILDLESS = new Set([
  'input',
  'textarea',
  'select',
  'img',
  'area',
  'iframe',
  'video',
  'audio',
  'progress',
  'meter',
]);
const CAPTION_TAGS = new Map([
  ['fieldset', 'legend'],
  ['table', 'caption'],
  ['figure', 'figcaption'],
]);

const MOST_DEPTH = 200;
const MOST_ELEMENTS = 2000;

/** One name's computation. */
interface Naming {
  root: Element;
  role: string;
  max: number;
  /** Characters gathered, not counting the space around each piece. */
  length: number;
  /** No element is read twice, which also ends cycles of references. */
  seen: Set<Element>;
}

/** How an element was reached. */
interface Path {
  /** Through `aria-labelledby`, which is followed only once. */
  referenced: boolean;
  /** Through a label that is itself hidden, so that all of it counts. */
  hidden: boolean;
}

const DIRECT: Path = { referenced: false, hidden: false };

/** Drops what was learned about the document, which may have changed since. */
export function forgetNames(): void {
  forgetLabels();
  forgetCounters();
  forgetSheets();
}

function gather(naming: Naming, text: string | null | undefined): string {
  if (!text || isBlank(text)) return '';
  const line = oneLine(text, naming.max);
  naming.length += line.length;
  return line;
}

const isAriaHidden = (element: Element): boolean => attribute(element, 'aria-hidden')?.toLowerCase() === 'true';

const VISIBLE = { checkVisibilityCSS: true };

// Cheaper than reading a style, but false for `display: contents`, which has no box.
const isDrawn = (element: Element): boolean => Element.prototype.checkVisibility.call(element, VISIBLE);

function isHidden(element: Element): boolean {
  if (flatClosest(element, isAriaHidden)) return true;
  return !isDrawn(element) && getComputedStyle(element).display !== 'contents';
}

function fromLabels(naming: Naming, labels: Element[], referenced: boolean, depth: number): string {
  let text = '';
  for (const label of labels) {
    if (naming.length > naming.max) break;
    if (!referenced && naming.seen.has(label)) continue;
    text += ` ${alternative(naming, label, { referenced, hidden: isHidden(label) }, depth + 1)}`;
  }
  return isBlank(text) ? '' : text;
}

function fromInput(naming: Naming, input: HTMLInputElement): string {
  if (input.type === 'image') return gather(naming, input.alt) || gather(naming, attribute(input, 'value'));
  return gather(naming, captionOf(input));
}

const childByTag = (element: Element, tag: string): Element | undefined =>
  flatChildren(element).find((child): child is Element => child instanceof Element && tagOf(child) === tag);

function fromHostLanguage(naming: Naming, element: Element, tag: string, path: Path, depth: number): string {
  const labelled = fromLabels(
    naming,
    labelsOf(element).filter((label) => !naming.seen.has(label)),
    path.referenced,
    depth,
  );
  if (labelled) return labelled;
  if (element instanceof HTMLInputElement) return fromInput(naming, element);
  if (tag === 'img' || tag === 'area') return gather(naming, attribute(element, 'alt'));
  if (tag === 'option' || tag === 'optgroup') return gather(naming, attribute(element, 'label'));
  if (element instanceof SVGElement) {
    return gather(naming, childByTag(element, 'title')?.textContent ?? attribute(element, 'xlink:title'));
  }
  const captionTag = CAPTION_TAGS.get(tag);
  const caption = captionTag && childByTag(element, captionTag);
  return caption ? fromLabels(naming, [caption], path.referenced, depth) : '';
}

function fromText(naming: Naming, { data }: Text, style: CSSStyleDeclaration): string {
  const line = gather(naming, data);
  if (!line) return data && ' ';
  return (isBlank(data[0]) ? ' ' : '') + inCase(line, style.textTransform) + (isBlank(data.at(-1)!) ? ' ' : '');
}

function fromChild(naming: Naming, child: Element, path: Path, depth: number): string {
  const tag = tagOf(child);
  if (tag === 'br') return ' ';
  if (SHAPES.has(tag) && !firstChild(child) && attribute(child, 'aria-label') === null) return '';
  if (naming.seen.has(child)) return child === naming.root ? ' ' : '';
  if (NEVER_TEXT.has(tag) || (!path.hidden && isAriaHidden(child))) return '';
  const style = getComputedStyle(child);
  const { display } = style;
  if (display === 'none' && !path.hidden) return '';
  const text = alternative(naming, child, path, depth + 1, style);
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** The root may itself be invisible, as a button revealed on hover is; its content then counts. */
const isShown = (naming: Naming, element: Element, style: CSSStyleDeclaration, path: Path): boolean =>
  path.hidden ||
  isDrawn(element) ||
  style.visibility === 'visible' ||
  getComputedStyle(naming.root).visibility !== 'visible';

function fromChildren(
  naming: Naming,
  element: Element,
  style: CSSStyleDeclaration,
  shown: boolean,
  path: Path,
  depth: number,
): string {
  const isFolded = element instanceof HTMLDetailsElement && !element.open && !path.hidden;
  const hasPseudoText = mayHavePseudoText(element);
  let text = hasPseudoText ? pseudoText(element, '::before') : '';
  for (const child of flatChildren(element)) {
    if (naming.length > naming.max || naming.seen.size > MOST_ELEMENTS) return text;
    if (child instanceof Text) text += shown && !isFolded ? fromText(naming, child, style) : '';
    else if (child instanceof Element && (!isFolded || tagOf(child) === 'summary'))
      text += fromChild(naming, child, path, depth);
  }
  if (hasPseudoText) text += pseudoText(element, '::after');
  // A popup that a button owns is no part of what the button is called.
  const owned =
    element !== naming.root ||
    attribute(element, 'aria-owns') === null ||
    matches(element, '[aria-haspopup],[aria-expanded]')
      ? []
      : referencedBy(element, 'aria-owns');
  for (const each of owned) text += ` ${fromChild(naming, each, path, depth)}`;
  return text;
}

function fromTooltip(naming: Naming, element: Element): string {
  return (
    gather(naming, attribute(element, 'title')) ||
    gather(naming, attribute(element, 'placeholder')) ||
    gather(naming, attribute(element, 'aria-placeholder'))
  );
}

/** What an author said the element is called, as opposed to what it contains. */
function fromAuthor(naming: Naming, element: Element, tag: string, role: string, path: Path, depth: number): string {
  return (
    gather(naming, attribute(element, 'aria-label')) ||
    (role === 'none' ? '' : fromHostLanguage(naming, element, tag, path, depth))
  );
}

/** The text that `element` gives to the name of another element, or to its own when it refers to itself. */
function alternative(
  naming: Naming,
  element: Element,
  path: Path,
  depth: number,
  style = getComputedStyle(element),
): string {
  if (depth > MOST_DEPTH) return '';
  naming.seen.add(element);
  const tag = tagOf(element);
  const shown = isShown(naming, element, style, path);
  if (!shown || tag === 'slot')
    return CHILDLESS.has(tag) ? '' : fromChildren(naming, element, style, shown, path, depth);

  const role = roleOf(element);
  const isRoot = element === naming.root;
  if (!path.referenced && (CONTAINERS.has(role) || (role === 'group' && naming.role === 'treeitem'))) return '';
  if (!isRoot && isSecretField(element)) return ' ';
  let text = path.referenced
    ? ''
    : fromLabels(
        naming,
        labelledBy(element).filter((each) => !naming.seen.has(each)),
        true,
        depth,
      );
  if (!text && !isRoot && VALUED.has(role)) return ` ${gather(naming, valueOf(element, role, naming.max))} `;
  text ||= fromAuthor(naming, element, tag, role, path, depth);
  if (text) return ` ${text} `;
  if (!CHILDLESS.has(tag) && !VALUED.has(role)) text = fromChildren(naming, element, style, true, path, depth);
  const tooltip = isBlank(text) && role !== 'none' && fromTooltip(naming, element);
  return tooltip ? ` ${tooltip} ` : text;
}

/**
 * The name of `element` on one line, of at most `max + 1` characters. `fromContent` names it by its
 * content whatever its role. An element that is hidden is named as if it were not.
 */
export function nameOf(element: Element, role: string, max: number, fromContent = false): string {
  const naming: Naming = { root: element, role, max, length: 0, seen: new Set<Element>().add(element) };
  const tag = tagOf(element);
  let text = fromLabels(naming, labelledBy(element), true, 0) || fromAuthor(naming, element, tag, '', DIRECT, 0);
  if (!text && (NAMED_BY_CONTENT.has(role) || fromContent) && !CHILDLESS.has(tag) && !isSecretField(element)) {
    text = fromChildren(naming, element, getComputedStyle(element), true, DIRECT, 0);
  }
  return oneLine(text, max) || fromTooltip(naming, element);
}
