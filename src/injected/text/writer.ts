// Lays text out in lines, and keeps page text from passing for Markdown's links and tables.

/** Text, the number of a link's ref, or a frame whose own text belongs at this place. */
export type Part = string | number | Element;

function isBalanced(label: string): boolean {
  let depth = 0;
  for (const [bracket] of label.matchAll(/[[\]]/g)) {
    depth += bracket === '[' ? 1 : -1;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/** A run of backticks longer than any in `code`. */
function fenceFor(code: string, least: number): string {
  let length = least;
  for (const [run] of code.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return '`'.repeat(length);
}

// Code keeps its `a[0](x)`; only what could be taken for a ref is broken.
const withoutRefs = (code: string): string => code.replace(/\](?=\(\s*e\d)/g, ']\\');

export class Writer {
  /** Characters written or held so far. */
  length = 0;
  /** What starts each line: quoting and the indentation of lists. */
  indent = '';
  /** Starts the next line in place of `indent`: a bullet or a heading's hashes. */
  marker: string | undefined;
  /** While above zero, line breaks become spaces. */
  inline = 0;
  /** While true, `|` is escaped. */
  inCell = false;

  private readonly parts: Part[] = [];
  private text = '';
  private last = '';
  private breaks = 0;
  private gap = '';
  private lineIndent = '';
  /** A link's label or a block of code, held back until all of it is known. */
  private held: string | undefined;
  private heldGap = '';

  constructor(private readonly markdown: boolean) {}

  get isHolding(): boolean {
    return this.held !== undefined;
  }

  get isAtLineStart(): boolean {
    return this.held === undefined && (this.breaks > 0 || !this.last);
  }

  /** Asks for a space or a tab, which is written only if text follows on the same line. */
  space(gap = ' '): void {
    if (this.held === undefined) this.gap = gap === ' ' ? this.gap || gap : this.gap.replace(' ', '') + gap;
    else this.heldGap ||= gap;
  }

  /** Asks for the line to end; 2 leaves an empty line. */
  endLine(count = 1): void {
    if (this.inline > 0) this.space();
    else if (this.held !== undefined) this.heldGap = this.held.endsWith('\n') ? '' : '\n';
    else this.breaks = Math.max(this.breaks, count);
  }

  /** A `<br>` or a kept newline: unlike the edges of blocks, two of them leave an empty line. */
  newline(): void {
    if (this.held !== undefined && this.inline === 0) this.write('\n');
    else this.endLine(Math.min(this.breaks + 1, 2));
  }

  /** Writes page text. */
  write(text: string): void {
    if (this.held === undefined) return this.markup(this.markdown ? this.escaped(text) : text);
    if (this.held) this.held += this.heldGap;
    else if (this.heldGap && this.inline > 0) this.gap ||= ' ';
    this.held += text;
    this.heldGap = '';
    this.length += text.length;
  }

  /** Writes text as it is. */
  markup(text: string): void {
    let lead = this.last && this.gap;
    if (this.breaks > 0 || !this.last) {
      const shared = this.lineIndent.length < this.indent.length ? this.lineIndent : this.indent;
      lead = (this.last && (this.breaks > 1 ? `\n${shared.trimEnd()}\n` : '\n')) + (this.marker ?? this.indent);
      this.marker = undefined;
      this.lineIndent = this.indent;
    }
    this.text += lead + text;
    this.length += lead.length + text.length;
    this.last = text.at(-1) ?? ' ';
    this.breaks = 0;
    this.gap = '';
  }

  /** Writes a span of code. */
  code(code: string): void {
    const fence = fenceFor(code, 1);
    const span = fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence;
    if (this.held === undefined) this.markup(this.withoutBars(withoutRefs(span)));
    else this.write(span);
  }

  /** Leaves a place for the text of a frame. */
  frame(element: Element): void {
    this.endLine();
    this.markup('');
    this.push(element);
    this.endLine();
  }

  hold(): void {
    this.held = '';
    this.heldGap = '';
  }

  /** Writes what was held as a link. `unlabelled` gives the label of a link with no text. */
  releaseLink(ref: () => number, unlabelled: () => string): void {
    const gap = this.heldGap;
    let label = this.release() || unlabelled();
    if (label) {
      if (!isBalanced(label) || label.includes('\\')) label = label.replace(/\\(?=\\*(?:[[\]]|$))|[[\]]/g, '\\$&');
      // Page text just before the link must not escape its bracket or turn it into an image.
      if (this.last === '\\' || this.last === '!') this.space();
      this.markup(`${this.escaped(`[${label}`)}](`);
      this.push(ref());
      this.markup(')');
    }
    if (gap) this.space();
  }

  /** Writes what was held as a fenced block of code. */
  releaseCode(): void {
    const code = this.release().trimEnd();
    if (!code) return;
    const fence = fenceFor(code, 3);
    this.markup([fence, ...withoutRefs(code).split('\n'), fence].join(`\n${this.indent}`));
  }

  finish(): Part[] {
    return this.text ? [...this.parts, this.text] : this.parts;
  }

  private release(): string {
    const held = this.held ?? '';
    this.held = undefined;
    this.length -= held.length;
    return held;
  }

  private push(part: Part): void {
    if (this.text) this.parts.push(this.text);
    this.parts.push(part);
    this.text = '';
  }

  // The backslash goes between the brackets, where no backslash of the page's can cancel it.
  private escaped(text: string): string {
    const joins = this.last === ']' && text[0] === '(' && !this.gap && this.breaks === 0;
    return (joins ? '\\' : '') + this.withoutBars(text.replaceAll('](', ']\\('));
  }

  private withoutBars(text: string): string {
    return this.inCell ? text.replaceAll('|', '\\|') : text;
  }
}
