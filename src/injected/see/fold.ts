// Folds an outline into lines. A row, a card or a list item is one line that says its text once.

import { isNamedByAuthor } from '../dom/label';
import { essence } from '../dom/wording';
import { dropLabels, dropSpelledSecrets } from './echoes';
import { BAR, firstSightingOf, isControl, isPhrase, type Bit, type Control, type Line, type Phrase } from './lines';
import { remembered } from './naming';
import { closestBlock, isBlock, Reason, type Block, type Candidate, type Run } from './outline';
import { LONGEST_RUN } from './runs';
import { isCell, isTableRow, Shapes } from './shapes';
import type { Survey } from './survey';

export interface Folded {
  survey: Survey;
  shapes: Shapes;
  lines: Line[];
  controls: Map<Candidate, Control>;
}

const MOST_BITS = 16;
/** How much of its name a control shows when the lines after it say the rest. */
const SHORT_NAME = 60;

/** Text and controls as they are met. Text with no control between becomes one phrase. */
class Bits {
  readonly all: Bit[] = [];
  length = 0;
  private joint = '';

  /** Asks for `joint` before the next text. Bars add up, so that an empty cell keeps its column. */
  part(joint: string, isCell: boolean = false): void {
    if (isCell && this.joint.includes('|')) this.joint += BAR.slice(1);
    else if (joint.length > this.joint.length) this.joint = joint;
  }

  add(bit: Bit): void {
    const last = this.all.at(-1);
    if (isPhrase(bit)) this.length += bit.text.length;
    if (isPhrase(bit) && last && isPhrase(last)) {
      // An icon is no cell of its own.
      const joint = this.joint === BAR && !/[\p{L}\p{N}]/u.test(last.text) ? ' ' : this.joint;
      const join = (a: string, b: string): string => (joint === '' ? a + b : a.trimEnd() + joint + b.trimStart());
      if (last.uncut ?? bit.uncut) last.uncut = join(last.uncut ?? last.text, bit.uncut ?? bit.text);
      last.text = join(last.text, bit.text);
      last.runs.push(...bit.runs);
    } else if (isPhrase(bit) && this.joint.length > BAR.length)
      this.all.push({ ...bit, text: this.joint.slice(BAR.length) + bit.text.trimStart() });
    else this.all.push(bit);
    this.joint = '';
  }

  /** Punctuation between two controls says nothing. */
  finish(): Bit[] {
    return this.all.filter((bit: Bit): boolean => isControl(bit) || /[^\s\p{P}|]/u.test((bit.text = bit.text.trim())));
  }
}

const phraseOf = (run: Run): Phrase => ({ text: run.text, uncut: run.uncut, runs: [run] });
const isCellEnd = (bit: Bit): boolean =>
  isPhrase(bit) ||
  (!bit.guessed && /^(link|gridcell|heading|clickable|\w+header)$/.test(bit.role) && bit.name.length > 2);

const leastRank = (least: number, each: Bit | Run): number =>
  'runs' in each ? each.runs.reduce(leastRank, least) : Math.min(least, ('rank' in each ? each : each.candidate).rank);

class Folder {
  readonly lines: Line[] = [];

  constructor(
    private readonly shapes: Shapes,
    private readonly controls: Map<Candidate, Control>,
  ) {}

  private end(bits: Bits, block: Block): Bits {
    const all = bits.finish();
    // Controls with no text between them have nothing to do with each other.
    for (const line of all.some(isPhrase) ? [all] : all.map((bit: Bit): Bit[] => [bit])) this.add(line, block, false);
    return new Bits();
  }

  private add(bits: Bit[], block: Block, isRow: boolean): void {
    if (bits.length === 0) return;
    const { box, scope } = firstSightingOf(bits[0]);
    this.lines.push({
      bits,
      block,
      isRow,
      rank: bits.reduce(leastRank, Infinity),
      above: box.bottom <= scope.shown.top,
    });
  }

  block(block: Block): void {
    let bits = new Bits();
    const { candidate } = block;
    const only = block.kids.length === 1 && block.kids[0];
    // A wrapper must not pass for the one row that it holds.
    if (!candidate && only && isBlock(only) && !this.shapes.of(block).repeats) return this.block(only);
    if (block.kids.length === 0 || this.shapes.isOneLine(block)) {
      this.whole(block, bits);
      return this.add(bits.finish(), block, this.shapes.of(block).repeats);
    }
    if (candidate) {
      const control = this.controls.get(candidate)!;
      control.bare =
        candidate.reason !== Reason.Pane && control.name.length > SHORT_NAME && !isNamedByAuthor(control.element);
      bits.add(control);
      bits = this.end(bits, block);
    }
    const tags = block.kids.map((kid: Block | Run): string => (isBlock(kid) ? this.shapes.of(kid).tag : ''));
    block.kids.forEach((kid: Block | Run, at: number): void => {
      const isShort = isBlock(kid) && (kid.kids.length === 0 || this.shapes.isOneLine(kid));
      // A term and its definition are read together.
      const isPaired =
        isShort && ((tags[at] === 'dt' && tags[at + 1] === 'dd') || (tags[at] === 'dd' && tags[at - 1] === 'dt'));
      const flowsOn = !isBlock(kid) || (isShort && (isPaired || (kid.inline && !this.shapes.of(kid).repeats)));
      const isFull = bits.length >= LONGEST_RUN || bits.all.length >= MOST_BITS;
      if (!flowsOn || isFull || (isBlock(kid) ? isPaired && tags[at] === 'dt' : kid.startsLine))
        bits = this.end(bits, block);
      if (flowsOn) this.piece(kid, bits);
      else this.block(kid as Block);
      if (isPaired && tags[at] === 'dd') bits = this.end(bits, block);
    });
    this.end(bits, block);
  }

  private piece(kid: Block | Run, bits: Bits): void {
    if (!isBlock(kid)) {
      if (kid.startsLine) bits.part(BAR);
      return bits.add(phraseOf(kid));
    }
    const joint = kid.inline ? ' ' : BAR;
    bits.part(joint);
    this.whole(kid, bits);
    bits.part(joint, this.shapes.of(kid).leaves === 0 && isCell(kid.element));
  }

  private whole(block: Block, bits: Bits): void {
    const control = block.candidate && this.controls.get(block.candidate)!;
    if (!control) return block.kids.forEach((kid: Block | Run): void => this.piece(kid, bits));
    bits.add(control);
    if (block.kids.length === 0) return;
    const inner = new Bits();
    for (const kid of block.kids) this.piece(kid, inner);
    for (const bit of this.hold(control, block, inner.finish())) bits.add(bit);
  }

  /** Shares the text of a block between its control's name and the rest of its line. */
  private hold(control: Control, block: Block, inner: Bit[]): Bit[] {
    const [phrases, others] = [inner.filter(isPhrase), inner.filter(isControl)];
    const joined = (text: (phrase: Phrase) => string): string => phrases.map(text).join(BAR);
    const text = joined((phrase: Phrase): string => phrase.text);
    const isClickable = control.role === 'clickable';
    if (control.candidate.reason !== Reason.Control && !isClickable) return inner;
    if (isNamedByAuthor(control.element) || (control.guessed && text === '')) {
      return inner.filter((bit: Bit): boolean => isControl(bit) || !essence(control.name).includes(essence(bit.text)));
    }
    if (control.role === 'heading') {
      control.bare = others.length > 0;
      return control.bare ? inner : [];
    }
    const cells = text.split(BAR).length;
    if (
      isClickable &&
      (isTableRow(block.element) || (this.shapes.of(block).repeats && (cells > 2 || others.length > 0)))
    )
      control.role = 'row';
    const saysIt =
      others.length === 0 && cells < 3 && control.role !== 'row' && essence(control.name).includes(essence(text));
    if (saysIt) {
      control.captioned = text.length > 2 * SHORT_NAME;
      if (control.captioned) [control.name, control.uncut] = [text, phrases[0].uncut];
      return [];
    }
    // Where a link stands among the text, the line keeps its order, and so its columns.
    control.bare =
      text === ''
        ? others.some(isCellEnd) || (control.role === 'gridcell' && others.length > 0)
        : inner.slice(0, inner.findLastIndex(isPhrase)).some((bit: Bit): boolean => isControl(bit) && isCellEnd(bit));
    control.guessed = false;
    control.captioned = control.bare ? control.role === 'row' : text !== '';
    if (control.bare) {
      if (control.role === 'row')
        control.name = inner
          .filter(isCellEnd)
          .map((bit: Bit): string => (isPhrase(bit) ? bit.text : bit.name))
          .join(BAR);
      return inner;
    }
    if (text !== '') control.name = cells < 3 && control.role !== 'row' ? text.replace(BAR, ' ') : text;
    if (phrases.some((phrase: Phrase): boolean => !!phrase.uncut))
      control.uncut = joined((phrase: Phrase): string => phrase.uncut ?? phrase.text);
    return others;
  }
}

/** A card that can be clicked is called by its heading, which needs no ref of its own. */
const isCardsHeading = ({ role, candidate }: Control): boolean =>
  role === 'heading' &&
  !!closestBlock(candidate.block.parent, (each: Block): boolean => each.candidate?.reason === Reason.Clickable);

export function fold(survey: Survey, max: number, secrets: string[] = []): Folded {
  const controls = new Map<Candidate, Control>();
  for (const candidate of survey.candidates) {
    const { element, reason, block } = candidate;
    const { role, name, guessed } =
      reason === Reason.Frame ? { role: '', name: '', guessed: false } : remembered(candidate, max);
    const control = {
      element,
      role,
      name,
      guessed,
      candidate,
      ownName: name,
      captioned: false,
      bare: false,
      folded: false,
    };
    if (block.candidate || isCardsHeading(control)) continue;
    block.candidate = candidate;
    controls.set(candidate, control);
  }
  dropSpelledSecrets(survey.runs, secrets);
  dropLabels(survey.root, controls);
  const shapes = new Shapes(survey.root);
  const folder = new Folder(shapes, controls);
  folder.block(survey.root);
  return { survey, shapes, lines: folder.lines, controls };
}
