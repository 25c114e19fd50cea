// Turns the text that a walk meets into the runs of its outline.

import { contentsOf, gapBetween, isTiny, overlap, type Box } from '../dom/geometry';
import { Memo } from '../dom/memo';
import { mayHavePseudoText } from '../dom/sheets';
import { attribute, firstElement, flatParent, tagOf, textContent } from '../dom/tree';
import { inCase, isBlank } from '../dom/wording';
import { asDrawn, inkOf, legiblePseudoText, type Ink } from '../text/ink';
import { jointBetween, STRUCK } from '../text/joints';
import { isBlock, type Block, type Run } from './outline';
import { rankOf, type Scope } from './scope';

/** The element that a text is directly in. */
export interface Setting {
  element: Element;
  box: Box;
  scope: Scope;
  block: Block;
  struck: boolean;
  fresh: boolean;
}

/** A long text is shown in parts of about this length, each by how near it is. */
export const LONGEST_RUN = 300;
/** The text in a taller element has to be measured by itself. */
const TALLEST_SETTING = 200;
/** So much of a text is shown though an ellipsis hides it, since a person could widen the window. */
const LEAST_ELLIPSIZED = 56;
const LONGEST_ALT = 30;

const inks = new Memo<Ink & { masked: boolean }>();
const pseudoTexts = new Memo<[before: string, after: string]>();

function inkIn(element: Element): Ink & { masked: boolean } {
  const known = inks.facts.get(element);
  if (known) return known;
  const style = getComputedStyle(element);
  const ink = { ...inkOf(element, style), masked: asDrawn('x', style) !== 'x' };
  // The pointer can change a colour with no mutation.
  if (ink.legible) inks.facts.set(element, ink);
  return ink;
}

/** Icon fonts draw with private-use characters. */
function tidied(data: string, { keepsLines, transform }: Ink): string {
  const text = data.replace(/[\u200b\u00ad\p{Co}]/gu, '');
  return inCase(
    keepsLines ? text.replace(/[^\S\n]+/g, ' ').replace(/ ?\n\s*/g, '\n') : text.replace(/\s+/g, ' '),
    transform,
  );
}

/** The first place to cut `text` between words, at or after `from`. */
function wordEnd(text: string, from: number): number {
  const ahead = text.slice(from, from + 40).search(/\s/);
  const cut = ahead < 0 ? Math.min(text.length, from + 40) : from + ahead;
  return /[\udc00-\udfff]/.test(text[cut] ?? '') ? cut + 1 : cut;
}

export class Runs {
  readonly all: Run[] = [];
  /** The elements whose text is in them. */
  readonly sources: Element[] = [];
  /** What was too far off to look at, or holds text that was. */
  readonly skipped: Element[] = [];
  /** How often text was left out or cut, where another walk might decide otherwise. */
  omissions = 0;
  breaksLine = false;
  private latest: Text | undefined;

  constructor(
    private readonly screen: Box,
    private readonly reach: { radius: number; margin: number },
  ) {}

  private add(text: string, { element, scope, block, fresh }: Setting, box: Box, uncut?: string): void {
    const last = block.kids.at(-1);
    const rank = rankOf(box, scope);
    this.sources.push(element);
    const goesOn = last && !isBlock(last) && !this.breaksLine && !last.uncut && !uncut;
    // A run ends only at a space, so that no secret is split.
    if (goesOn && (last.text.length < LONGEST_RUN || !/\s/.test(last.text.at(-1) + text[0]))) {
      last.text += last.text.endsWith(' ') && text[0] === ' ' ? text.slice(1) : text;
      last.rank = Math.min(last.rank, rank);
      last.fresh ||= fresh;
    } else if (!isBlank(text)) {
      const run: Run = { element, box, rank, scope, text, uncut, fresh, startsLine: this.breaksLine };
      block.kids.push(run);
      this.all.push(run);
      this.breaksLine = false;
    }
  }

  skip(element: Element): void {
    this.skipped.push(element);
    this.omissions++;
  }

  lineBreak(): void {
    this.breaksLine = true;
    this.latest = undefined;
  }

  text(node: Text, data: string, setting: Setting): void {
    const { element, scope, block } = setting;
    const last = block.kids.at(-1);
    const follows = !!last && !isBlock(last);
    if (isBlank(data)) {
      if (follows)
        this.add(data.includes('\n') && inkIn(element).keepsLines ? '\n' : ' ', { ...setting, fresh: false }, last.box);
      this.latest = undefined;
      return;
    }
    let { box } = setting;
    if (isTiny(box) || box.bottom - box.top > TALLEST_SETTING) box = contentsOf(node).getBoundingClientRect();
    if (gapBetween(box, this.screen) > this.reach.radius && !scope.pinned) return this.skip(element);
    const ink = inkIn(element);
    if (!ink.legible || isTiny(overlap(box, scope.reach))) return void this.omissions++;
    const drawn = ink.masked ? asDrawn(data, getComputedStyle(element)) : data;
    if (drawn.length > 2 * LONGEST_RUN) return this.longText(drawn, ink, setting, box);
    let text = tidied(drawn, ink);
    if (setting.struck) text = text.replace(/\S.*\S|\S/s, `${STRUCK}$&${STRUCK}`);
    this.add((follows && this.latest ? jointBetween(this.latest, node) : '') + text, setting, box);
    this.latest = node;
  }

  /** Takes the text to be spread evenly over its box, and reads only the parts that are near. */
  private longText(data: string, ink: Ink, setting: Setting, { left, top, right, bottom }: Box): void {
    this.omissions++;
    const heightAt = (offset: number): number => top + ((bottom - top) * offset) / data.length;
    for (let start = 0, end; start < data.length; start = end) {
      end = wordEnd(data, start + LONGEST_RUN);
      const box = { left, right, top: heightAt(start), bottom: heightAt(end) };
      const uncut = (): string =>
        tidied(data.slice(Math.max(0, start - this.reach.margin), end + this.reach.margin), ink);
      if (gapBetween(box, this.screen) > this.reach.radius) this.skip(setting.element);
      else this.add(tidied(data.slice(start, end), ink), setting, box, uncut());
    }
    this.latest = undefined;
  }

  /** Only an element with no others in it is asked: that is costly, and elsewhere such text is decoration. */
  pseudo(setting: Setting, side: 0 | 1): boolean {
    const { element, box } = setting;
    const read = (): [string, string] =>
      firstElement(element) || !mayHavePseudoText(element)
        ? ['', '']
        : [legiblePseudoText(element, '::before'), legiblePseudoText(element, '::after')];
    const text = pseudoTexts.get(element, read)[side];
    if (text !== '' && !isTiny(overlap(box, setting.scope.reach)))
      this.add(side === 1 ? ` ${text}` : text, setting, box);
    return text !== '';
  }

  /** A small picture that is all that its cell has to say, as a tick is. */
  icon(setting: Setting): void {
    const { element, box } = setting;
    const alt = attribute(element, tagOf(element) === 'img' ? 'alt' : 'aria-label');
    if (alt && alt.length <= LONGEST_ALT && !isTiny(box) && isBlank(textContent(flatParent(element) ?? element)))
      this.add(` ${alt.replace(/\s+/g, ' ')} `, setting, box);
  }

  /** Cuts the last run of a block that ends in an ellipsis where the page does. */
  ellipsize({ element, kids }: Block): void {
    const run = kids.at(-1);
    if (!run || isBlock(run) || run.uncut || run.text.length < LEAST_ELLIPSIZED + 16) return;
    this.omissions++;
    if (this.reach.radius === Infinity) return;
    const shown = (run.text.length * element.clientWidth) / element.scrollWidth;
    const end = wordEnd(run.text, Math.max(LEAST_ELLIPSIZED, Math.ceil(shown)));
    if (end < run.text.length - 8) [run.text, run.uncut] = [`${run.text.slice(0, end)}…`, run.text];
  }
}
