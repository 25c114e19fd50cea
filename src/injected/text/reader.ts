// What a person can read under an element, as plain text or as Markdown.

import { captionOf, entryOf, isField, type Field } from '../dom/field';
import { facesAway } from '../dom/geometry';
import { mayHavePseudoText } from '../dom/sheets';
import { isSecretField } from '../dom/secret';
import {
  attribute,
  firstChild,
  firstElement,
  matches,
  nextSibling,
  previousElement,
  shadowOf,
  tagOf,
  textContent,
} from '../dom/tree';
import { inCase, isBlank, oneLine } from '../dom/wording';
import {
  asDrawn,
  describesChart,
  fadesIn,
  inkOf,
  isOutOfSight,
  isTransparent,
  legiblePseudoText,
  type Ink,
} from './ink';
import { isStruckOut, jointBetween, STRUCK } from './joints';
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
  element: Element;
  style: CSSStyleDeclaration;
  /** Its next child, unless `nodes` lists them, last first. */
  next: Node | null;
  nodes: Node[] | undefined;
  /** How its own text is drawn, read when the first text is met. */
  ink: Ink | undefined;
  /** What sets it apart from its neighbours: 0 nothing, -1 a space, else that many line breaks. */
  edge: number;
  close: Close | undefined;
  /** It is a chart's stand-in for screen readers, and is read though it is not drawn. */
  standsIn: boolean;
  struck: boolean;
}

const FRAMES = new Set(['iframe', 'frame', 'object', 'embed']);

// Their children are fallback content or definitions, which are not drawn whatever their style says.
const UNDRAWN = new Set([
  'script',
  'style',
  'noscript',
  'video',
  'audio',
  'progress',
  'meter',
  'title',
  'desc',
  'metadata',
  'defs',
  'symbol',
]);

const CHART_MARKS =
  ':is([role=graphics-symbol],svg [role=img],svg [role=listitem])[aria-label]:not([aria-hidden=true] *,:has([aria-label]))';

/** Pages lay these, transparent, over their own drawing of them. */
const BOXES = 'input[type=checkbox],input[type=radio]';

const SPACE = -1;
const AS_WRITTEN: Ink = { legible: true, keepsLines: true, keepsSpaces: true, transform: 'none' };

function edgeOf(tag: string, display: string): number {
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 0;
  // Animated headlines put each letter in an inline block.
  if (display === 'inline-block' && tag === 'span') return 0;
  if (display.startsWith('inline') || display === 'table-cell' || display === 'math') return SPACE;
  return 1;
}

/** A collapsed accordion, or a speck that keeps its text for screen readers: no room to show any of it. */
function isFoldedAway(element: Element, tag: string, style: CSSStyleDeclaration): boolean {
  if (style.overflowY === 'visible' || tag === 'body' || tag === 'html') return false;
  return Math.min(element.clientHeight, element.clientWidth) <= 1 && element.scrollHeight > 0;
}

const ROWS = 'tr,p,div,li,[role=row]';
const CELLS = 'td,th,[role=cell],[role=gridcell],[role=columnheader]';

/** What is not laid out has no style to tell its lines by. */
const edgeByMarkup = (element: Element): number => (matches(element, CELLS) ? SPACE : Number(matches(element, ROWS)));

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

function seenInk(element: Element, style: CSSStyleDeclaration): Ink {
  const ink = inkOf(element, style);
  ink.legible &&= style.visibility === 'visible' && !isOutOfSight(element, style);
  return ink;
}

class Reader {
  private readonly out: Writer;
  private readonly markdown: Markdown | undefined;
  private readonly levels: Level[] = [];
  /** The text that was written last, while nothing has come after it. */
  private latest: Text | undefined;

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
        this.pseudo(level, '::after');
        if (level.struck) out.write(STRUCK);
        level.close?.();
        this.separate(level.edge);
        continue;
      }
      level.next = nextSibling(node);
      if (node instanceof Text) this.textNode(node, level);
      else if (node instanceof Element && !this.skips?.(node)) this.enter(node);
    }
    return out.finish();
  }

  private separate(edge: number): void {
    if (edge !== 0) this.latest = undefined;
    if (edge === SPACE) this.out.space();
    else if (edge > 0) this.out.endLine(edge);
  }

  private enter(element: Element): void {
    const { out, markdown } = this;
    const tag = tagOf(element);
    if (UNDRAWN.has(tag)) return;
    if (this.levels.at(-1)?.standsIn) return this.standIn(element);
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none' || (style.backfaceVisibility === 'hidden' && facesAway(element))) return;
    if (tag === 'br') {
      this.latest = undefined;
      return out.newline();
    }
    // Whoever asks for an element by itself means it, even if hovering has yet to reveal it.
    if (this.levels.length > 0 && isTransparent(style) && !matches(element, BOXES) && !fadesIn(element, style)) return;
    if (tag === 'canvas' || (element instanceof SVGElement && matches(element, CHART_MARKS)))
      return this.standIn(element);
    if (isField(element)) return this.field(element, style);
    if (FRAMES.has(tag) && (tag !== 'object' || attribute(element, 'data'))) return this.frame(element, style);
    if (attribute(element, 'contenteditable') !== null && isSecretField(element)) return;

    let edge = edgeOf(tag, display);
    if (edge !== 0 && style.contentVisibility === 'hidden') return;
    if (edge !== 0 && isFoldedAway(element, tag, style))
      return describesChart(element) ? this.standIn(element) : undefined;
    if (markdown && tag === 'code' && this.code(element, style)) return;
    if (markdown && tag === 'p' && edge === 1 && out.marker === undefined) edge = 2;
    this.separate(edge);
    let close: Close | undefined;
    if (markdown) close = style.visibility === 'visible' ? markdown.open(element, tag) : undefined;
    else if (display === 'table-cell') close = this.cell(element);
    const [next, nodes] = [firstChild(shadowOf(element) ?? element), chosenChildren(element)];
    const struck = isStruckOut(style) && style.visibility === 'visible' && !isBlank(textContent(element));
    if (struck) {
      if (/\w$/.test(this.latest?.data ?? '')) out.space();
      out.write(STRUCK);
      this.latest = undefined;
    }
    this.levels.push({ element, style, next, nodes, ink: undefined, edge, close, standsIn: false, struck });
    this.pseudo(this.levels[this.levels.length - 1], '::before');
  }

  /** What a canvas or a chart's mark says to a screen reader. */
  private standIn(element: Element): void {
    const label = element instanceof SVGElement ? attribute(element, 'aria-label') : null;
    const edge = this.levels.at(-1)?.standsIn ? edgeByMarkup(element) : 1;
    if (isField(element)) return;
    this.separate(edge);
    if (label) this.words(label);
    const [style, next] = [getComputedStyle(element), label ? null : firstChild(element)];
    const ink = { ...AS_WRITTEN, keepsLines: false };
    this.levels.push({
      element,
      style,
      next,
      nodes: undefined,
      ink,
      edge,
      close: undefined,
      standsIn: true,
      struck: false,
    });
  }

  /** Only on an element with no others in it: asking is costly, and elsewhere such text is decoration. */
  private pseudo(level: Level, pseudo: '::before' | '::after'): void {
    const { element, standsIn } = level;
    const text =
      standsIn || firstElement(element) || !mayHavePseudoText(element) ? '' : legiblePseudoText(element, pseudo);
    if (text === '') return;
    this.words(pseudo === '::after' && this.latest ? ` ${text}` : text);
    this.latest = undefined;
  }

  /** A row of data stays on one line, with tabs between its cells. */
  private cell(cell: Element): Close | undefined {
    const { out } = this;
    if (previousElement(cell)) out.space('\t');
    if (!(cell instanceof HTMLTableCellElement) || holdsLayout(cell)) return undefined;
    out.inline++;
    return () => out.inline--;
  }

  private textNode(node: Text, level: Level): void {
    const { element, style } = level;
    const { data } = node;
    if (isBlank(data)) {
      this.latest = undefined;
      // The source's own indentation between blocks is not worth reading a style for.
      if (!level.ink && this.out.isAtLineStart && data[0] === '\n') return;
      return this.text(data, { ...(level.ink ?? inkOf(element, style)), legible: true });
    }
    level.ink ??= seenInk(element, style);
    if (!level.ink.legible) return;
    this.words(this.latest && !level.standsIn ? jointBetween(this.latest, node) : '');
    this.text(asDrawn(data, style), level.ink);
    this.latest = node;
  }

  private text(data: string, ink: Ink): void {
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
    if (!code || code.includes('\n') || code !== code.trim() || !seenInk(element, style).legible) return false;
    this.out.code(oneLine(asDrawn(code, style), this.options.max));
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
