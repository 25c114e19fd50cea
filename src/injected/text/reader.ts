// What a person can read under an element, as plain text or as Markdown.

import { captionOf, entryOf, isField, type Field } from '../dom/field';
import { isSecretField } from '../dom/secret';
import { attribute, firstChild, nextSibling, previousElement, shadowOf, tagOf } from '../dom/tree';
import { inCase, isBlank, oneLine } from '../dom/wording';
import { holdsLayout, Markdown, soleText, type Close } from './markdown';
import { Writer, type Part } from './writer';

export interface TextOptions {
  markdown: boolean;
  /** Reading stops once there are more characters than this. */
  max: number;
  /** The number of a link's ref. */
  refOf(link: Element): number;
}

/** An element whose content is being read. */
interface Level {
  style: CSSStyleDeclaration;
  /** Its next child, unless `nodes` lists them, last first. */
  next: Node | null;
  nodes: Node[] | undefined;
  /** How its own text is drawn, read when the first text is met. */
  ink: Ink | undefined;
  /** What sets it apart from its neighbours: 0 nothing, -1 a space, else that many line breaks. */
  edge: number;
  close: Close | undefined;
}

interface Ink {
  legible: boolean;
  keepsLines: boolean;
  keepsSpaces: boolean;
  transform: string;
}

const FRAMES = new Set(['iframe', 'frame', 'object', 'embed']);

// Their children are fallback content or definitions, which are not drawn whatever their style says.
const UNDRAWN = new Set([
  'script',
  'style',
  'noscript',
  'video',
  'audio',
  'canvas',
  'progress',
  'meter',
  'title',
  'desc',
  'metadata',
  'defs',
  'symbol',
]);

const UNMARKED = new Set([
  'b',
  'i',
  'em',
  'strong',
  'span',
  'small',
  'sub',
  'sup',
  'abbr',
  'cite',
  'mark',
  'time',
  'kbd',
  'u',
  's',
  'wbr',
  'br',
]);
const PHRASING = new Set([...UNMARKED, 'a', 'code']);
const MOST_PROSE_NODES = 500;

const SPACE = -1;
const AS_WRITTEN: Ink = { legible: true, keepsLines: true, keepsSpaces: true, transform: 'none' };

/**
 * The text of a block that is only sentences and the inline `tags`, or nothing for any other block.
 * The browser reads one in a single call, where each inline element would cost five reads of style.
 */
function proseOf(block: Element, tags: Set<string>): string {
  if (!(block instanceof HTMLElement) || block instanceof HTMLFormElement || chosenChildren(block) || shadowOf(block))
    return '';
  let hasOwnText = false;
  let left = MOST_PROSE_NODES;
  const parents: Element[] = [block];
  for (const parent of parents) {
    for (let node = firstChild(parent); node; node = nextSibling(node)) {
      if (--left < 0) return '';
      if (node instanceof Text) hasOwnText ||= parent === block && !isBlank(node.data);
      if (!(node instanceof Element)) continue;
      if (
        !tags.has(tagOf(node)) ||
        shadowOf(node) ||
        (attribute(node, 'role') ?? attribute(node, 'contenteditable')) !== null
      )
        return '';
      parents.push(node);
    }
  }
  return hasOwnText ? block.innerText.replaceAll('\u00a0', ' ') : '';
}

function inkOf(style: CSSStyleDeclaration): Ink {
  const collapse = style.getPropertyValue('white-space-collapse');
  return {
    legible: style.visibility === 'visible' && style.getPropertyValue('-webkit-text-security') === 'none',
    keepsLines: collapse !== 'collapse',
    keepsSpaces: collapse === 'preserve' || collapse === 'break-spaces',
    transform: style.textTransform,
  };
}

function edgeOf(tag: string, display: string): number {
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 0;
  // Animated headlines put each letter in an inline block.
  if (display === 'inline-block' && tag === 'span') return 0;
  if (display.startsWith('inline') || display === 'table-cell' || display === 'math') return SPACE;
  return 1;
}

/** A collapsed accordion: it has content, and no room to show any. */
function isFoldedAway(element: Element, tag: string, style: CSSStyleDeclaration): boolean {
  const overflow = style.overflowY;
  if (overflow === 'visible' || tag === 'body' || tag === 'html') return false;
  return element.clientHeight === 0 && element.scrollHeight > 0;
}

/** The children that are drawn, last first, when they are not simply all of them. */
function chosenChildren(element: Element): Node[] | undefined {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    return assigned.length > 0 ? assigned.toReversed() : undefined;
  }
  if (!(element instanceof HTMLDetailsElement) || element.open) return undefined;
  const summary = element.querySelector(':scope > summary');
  return summary ? [summary] : [];
}

class Reader {
  private readonly out: Writer;
  private readonly markdown: Markdown | undefined;
  private readonly levels: Level[] = [];

  constructor(
    private readonly options: TextOptions,
    private readonly skips?: (element: Element) => boolean,
  ) {
    this.out = new Writer(options.markdown);
    this.markdown = options.markdown ? new Markdown(this.out, (link) => options.refOf(link)) : undefined;
  }

  read(root: Element): Part[] {
    const { levels, out, options } = this;
    this.enter(root);
    while (levels.length > 0) {
      const level = levels[levels.length - 1];
      const node = out.length > options.max ? null : level.nodes ? level.nodes.pop() : level.next;
      if (!node) {
        levels.pop();
        level.close?.();
        this.separate(level.edge);
        continue;
      }
      level.next = nextSibling(node);
      if (node instanceof Text) this.textNode(node.data, level);
      else if (node instanceof Element && !this.skips?.(node)) this.enter(node);
    }
    return out.finish();
  }

  private separate(edge: number): void {
    if (edge === SPACE) this.out.space();
    else if (edge > 0) this.out.endLine(edge);
  }

  private enter(element: Element): void {
    const { out, markdown } = this;
    const tag = tagOf(element);
    if (UNDRAWN.has(tag)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    if (tag === 'br') return out.newline();
    if (isField(element)) return this.field(element, style);
    if (FRAMES.has(tag) && (tag !== 'object' || attribute(element, 'data'))) return this.frame(element, style);
    if (attribute(element, 'contenteditable') !== null && isSecretField(element)) return;

    let edge = edgeOf(tag, display);
    if (edge !== 0 && (style.contentVisibility === 'hidden' || isFoldedAway(element, tag, style))) return;
    if (markdown && tag === 'code' && this.code(element, style)) return;
    if (markdown && tag === 'p' && edge === 1 && out.marker === undefined) edge = 2;
    this.separate(edge);
    let close: Close | undefined;
    if (markdown) close = style.visibility === 'visible' ? markdown.open(element, tag) : undefined;
    else if (display === 'table-cell') close = this.cell(element);
    const prose = edge > 0 ? proseOf(element, markdown ? UNMARKED : PHRASING) : '';
    if (prose) this.text(prose, AS_WRITTEN);
    const next = prose ? null : firstChild(shadowOf(element) ?? element);
    this.levels.push({ style, next, nodes: chosenChildren(element), ink: undefined, edge, close });
  }

  /** A row of data stays on one line, with tabs between its cells. */
  private cell(cell: Element): Close | undefined {
    const { out } = this;
    if (previousElement(cell)) out.space('\t');
    if (!(cell instanceof HTMLTableCellElement) || holdsLayout(cell)) return undefined;
    out.inline++;
    return () => out.inline--;
  }

  private textNode(data: string, level: Level): void {
    // The source's own indentation between blocks is not worth reading a style for.
    if (!level.ink && this.out.isAtLineStart && data[0] === '\n' && isBlank(data)) return;
    this.text(data, (level.ink ??= inkOf(level.style)));
  }

  private text(data: string, ink: Ink): void {
    if (!ink.legible) return;
    const text = inCase(data, ink.transform);
    if (!ink.keepsLines) return this.words(text);
    for (let start = 0; start <= text.length && this.out.length <= this.options.max;) {
      const found = text.indexOf('\n', start);
      const end = found < 0 ? text.length : found;
      const line = text.slice(start, end);
      if (start > 0) this.out.newline();
      if (!ink.keepsSpaces || this.out.inline > 0) this.words(line);
      else if (line) this.out.write(line.slice(0, this.options.max + 1));
      start = end + 1;
    }
  }

  private words(text: string): void {
    if (!text) return;
    const line = oneLine(text, this.options.max);
    if (text[0] !== line[0]) this.out.space();
    if (!line) return;
    this.out.write(line);
    if (isBlank(text[text.length - 1])) this.out.space();
  }

  /** Writes a `<code>` that is a span of plain text, and says whether it was one. */
  private code(element: Element, style: CSSStyleDeclaration): boolean {
    const isInBlock = this.out.isHolding && this.out.inline === 0;
    const code = isInBlock ? undefined : soleText(element);
    if (!code || code.includes('\n') || code !== code.trim() || !inkOf(style).legible) return false;
    this.out.code(oneLine(code, this.options.max));
    return true;
  }

  private field(field: Field, style: CSSStyleDeclaration): void {
    if (style.visibility !== 'visible') return;
    let shown = entryOf(field);
    if (field instanceof HTMLInputElement) {
      const isBox = field.type === 'checkbox' || field.type === 'radio';
      shown = isBox ? `[${field.checked ? 'x' : ' '}]` : (captionOf(field) ?? shown);
    }
    const edge = edgeOf('', style.display) || SPACE;
    this.separate(edge);
    if (shown && !isSecretField(field)) this.text(shown, AS_WRITTEN);
    this.separate(edge);
  }

  private frame(frame: Element, style: CSSStyleDeclaration): void {
    const isSeen = style.visibility === 'visible' && frame.clientWidth > 1 && frame.clientHeight > 1;
    if (isSeen && !this.out.isHolding) this.out.frame(frame);
  }
}

/**
 * The text under `root`, in parts: strings, the numbers of links' refs, and the frames whose own
 * text belongs between them. Reading stops soon after `max` characters.
 */
export function textOf(root: Element, options: TextOptions): Part[] {
  return new Reader(options).read(root);
}

/** The plain text under `root`, without frames or the elements that `skips` picks, up to `max + 1` characters. */
export function plainText(root: Element, max: number, skips?: (element: Element) => boolean): string {
  const parts = new Reader({ markdown: false, max, refOf: () => 0 }, skips).read(root);
  return parts
    .filter((part) => typeof part === 'string')
    .join('')
    .slice(0, max + 1);
}
