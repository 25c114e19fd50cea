// The one walk over a document. It makes the outline of what is near enough, without computing a single name.

import { isEditingHost } from '../dom/field';
import {
  areaOf,
  facesAway,
  gapBetween,
  isPainted,
  isRendered,
  isTiny,
  overlap,
  plainBox,
  viewport,
  type Box,
} from '../dom/geometry';
import { hasHandler, isIconButton } from '../dom/marks';
import { Depends, Memo, revision } from '../dom/memo';
import { noteRoot } from '../dom/roots';
import { attribute, firstChild, matches, nextSibling, shadowOf, tagOf } from '../dom/tree';
import { isBlank } from '../dom/wording';
import { fadesIn, showsItsText } from '../text/ink';
import { Branches } from './branches';
import { candidateOf, Candidates } from './candidates';
import type { Census, Noted } from './census';
import { decideClickable, looksLikeLink, type Suspect } from './clickable';
import { Inside, insideOf } from './holders';
import { hoverTriggerOf } from './hover';
import { HANDLER_ATTRIBUTES, isPopup, Kind } from './kinds';
import type { News } from './news';
import { blockIn, Reason, type Block } from './outline';
import { Runs, type Setting } from './runs';
import { clipping, isClippedAway, isInPlainFlow, isOutOfReach, placed, rootScope, scrolls, type Scope } from './scope';
import { isCell } from './shapes';
import { Flow, stylingOf, type Styling } from './styling';

/** An element whose children are being visited. */
interface Level extends Setting {
  next: Node | null;
  /** The rest of a slot's nodes, last first. */
  slotted?: Node[];
  styling?: Styling;
  /** Whether a pointer cursor here is already accounted for. */
  pointing: boolean;
  inControl: boolean;
  suspect?: Suspect;
  /** Its own text is not on show. */
  unseen: boolean;
  /** No text in it is wanted: it is too faint to see, or is a field's value. */
  mute: boolean;
  /** Whether nothing in it so far could ever be listed or read, whatever its size and place. */
  plain: boolean;
}

export interface Reach {
  /** How far from the viewport to go. */
  radius: number;
  /** How much of a text to keep beyond a cut. */
  margin: number;
  news?: News;
}

const SMALLEST_PICTURE = 120;
const SMALLEST_PANE = 24;
/** What is no taller is read whole or not at all, so that a row reads the same wherever the screen ends. */
const TALLEST_WHOLE = 320;
const PICTURES = new Set(['canvas', 'img', 'video', 'svg']);
/** How these read depends on an element outside them. */
const DEPENDENT = new Set(['label', 'slot', 'thead', 'area']);
const NO_CONTENT = new Set([
  'head',
  'script',
  'style',
  'template',
  'noscript',
  'wbr',
  'link',
  'meta',
  'defs',
  'colgroup',
  'title',
  'desc',
]);

const unclipped = new Memo<true>();
const plainSubtrees = new Memo<true>(Depends.OnText);
const boxes = new Memo<{ box: Box; layout: string; revision: number }>();

/** What is clipped is asked each time, since the focus or the pointer can open it with no mutation. */
function isClipped(element: Element, box: Box): boolean {
  if (unclipped.facts.has(element)) return false;
  const clipped = isClippedAway(getComputedStyle(element), box);
  if (!clipped) unclipped.facts.set(element, true);
  return clipped;
}

export class Walk {
  readonly candidates: Candidates;
  readonly runs: Runs;
  readonly root: Block;
  /** Fixed elements that fill the viewport, and open modals. */
  readonly covers: Element[] = [];
  /** Roots of what is not on show; text in them is news when they appear. */
  readonly hidden: Element[] = [];
  private readonly levels: Level[] = [];
  private readonly screen = viewport();
  private readonly branches: Branches;
  private paths?: Set<Element>;

  constructor(
    private readonly census: Census,
    private readonly reach: Reach,
    root: Element,
  ) {
    this.runs = new Runs(this.screen, reach);
    this.candidates = new Candidates(
      this.screen,
      (ancestor: Element): Scope | undefined =>
        this.levels.findLast((level: Level): boolean => level.element === ancestor)?.scope,
    );
    this.branches = new Branches(this.candidates, this.runs, census, this.screen, reach.radius);
    const [box, scope] = [{ ...this.screen, bottom: Infinity }, rootScope()];
    const block = (this.root = blockIn(undefined, root, box, false));
    const facts = {
      pointing: false,
      inControl: false,
      unseen: false,
      mute: false,
      struck: false,
      fresh: false,
      plain: false,
    };
    this.visit(root, { element: root, box, scope, block, next: null, ...facts });
    while (this.levels.length > 0) this.step(this.levels[this.levels.length - 1]);
  }

  private step(level: Level): void {
    const node = level.next;
    if (!node) return this.leave(level);
    level.next = level.slotted ? (level.slotted.pop() ?? null) : nextSibling(node);
    if (node instanceof Element) {
      if (!plainSubtrees.facts.has(node) && !this.visit(node, level)) level.plain = false;
    } else if (node instanceof Text) {
      const { data } = node;
      level.plain &&= level.styling?.flow !== Flow.Text && isBlank(data);
      if (level.unseen || level.mute) return;
      const fresh = !!this.reach.news?.isNew(node, level.fresh);
      this.runs.text(node, data, fresh === level.fresh ? level : { ...level, fresh });
    }
  }

  private leave(level: Level): void {
    const { element, block, suspect, styling } = this.levels.pop()!;
    if (!level.unseen && !level.mute && this.runs.pseudo(level, 1)) level.plain = false;
    if (styling?.ellipsis && block.element === element) this.runs.ellipsize(block);
    if (suspect) decideClickable(suspect, this.candidates.all);
    this.branches.end(element, block);
    // An empty cell keeps its column.
    if (level.plain && !isCell(element)) plainSubtrees.facts.set(element, true);
    else if (this.levels.length > 0) this.levels[this.levels.length - 1].plain = false;
  }

  /** Returns whether the element itself is plain. */
  private visit(element: Element, parent: Level): boolean {
    const tag = tagOf(element);
    if (NO_CONTENT.has(tag)) return true;
    if (tag === 'br') {
      this.runs.lineBreak();
      return false;
    }
    const noted = this.census.of(element);
    const box = this.boxOf(element, noted, parent.scope);
    const boxless = box.right === box.left && box.bottom === box.top;
    if (
      !boxless &&
      gapBetween(box, this.screen) > this.reach.radius &&
      !this.mattersFarOff(element, tag, box, noted, parent)
    ) {
      this.runs.skip(element);
      return false;
    }
    if (this.standsAlone(element, tag, box, parent) && this.branches.graft(element, box, parent.scope, parent.block))
      return false;
    this.branches.unsure++;
    const isPlain = this.enter(element, tag, box, noted, parent);
    if (this.levels.at(-1)?.element !== element) this.branches.end(element);
    return isPlain;
  }

  /** Whether it is a small block that reads the same whatever is around it. */
  private standsAlone(element: Element, tag: string, box: Box, parent: Level): boolean {
    const height = box.bottom - box.top;
    if (height <= 1 || height > TALLEST_WHOLE || this.runs.breaksLine || this.reach.news?.isIn(element)) return false;
    const isInherited =
      parent.pointing || parent.inControl || parent.unseen || parent.mute || parent.struck || parent.fresh;
    return !isInherited && !PICTURES.has(tag) && stylingOf(element).flow === Flow.Block;
  }

  private enter(element: Element, tag: string, box: Box, noted: Noted | undefined, parent: Level): boolean {
    const boxless = box.right === box.left && box.bottom === box.top;
    if (noted) this.candidates.reached.push(element);
    if (noted && attribute(element, 'inert') !== null) this.candidates.dismiss(element);
    else if (noted?.kind === Kind.Frame) this.candidates.frame(element, box, parent);
    else if (boxless && tag !== 'area' && !isRendered(element) && getComputedStyle(element).display !== 'contents')
      this.visitUndisplayed(element, tag, noted, parent);
    // Pages clip an input, or a speck of a box around it, and draw it in its label.
    else if (
      (tag !== 'input' && !isTiny(box) && isClipped(element, box)) ||
      (stylingOf(element).hidesBack && facesAway(element))
    ) {
      this.hidden.push(element);
      this.candidates.dismiss(element);
    } else return this.visitDisplayed(element, tag, box, noted, parent);
    return false;
  }

  private visitUndisplayed(element: Element, tag: string, noted: Noted | undefined, parent: Level): void {
    if (tag === 'input' || tag === 'option') return;
    this.hidden.push(element);
    this.candidates.undisplayed(element, noted?.kind === Kind.Control, parent);
  }

  private mattersFarOff(element: Element, tag: string, box: Box, noted: Noted | undefined, parent: Level): boolean {
    if (parent.scope.popup || parent.scope.pinned || noted?.pinned || tag === 'thead') return true;
    const around = parent.box.bottom - parent.box.top;
    if (around > 0 && around <= TALLEST_WHOLE && gapBetween(parent.box, box) === 0) return true;
    if (
      (this.paths ??= this.census.pathsWithin(this.reach.radius)).has(element) ||
      this.reach.news?.leadsToNews(element)
    )
      return true;
    // What overflows a box that has scrolled away can still be on the screen.
    const height = box.bottom - box.top;
    return (
      box.bottom < 0 && (height === 0 || height > TALLEST_WHOLE) && box.top + element.scrollHeight > -this.reach.radius
    );
  }

  /** In the plain flow of a page that has kept its structure and height, a box only serves to rank. */
  private boxOf(element: Element, noted: Noted | undefined, scope: Scope): Box {
    const { layout } = this.census;
    const flows = isInPlainFlow(scope);
    const known = flows ? boxes.facts.get(element) : undefined;
    if (known?.revision === revision && known.layout === layout) return known.box;
    const box = noted?.box ?? plainBox(element);
    if (flows && !isTiny(box) && !isOutOfReach(box, scope)) boxes.facts.set(element, { box, layout, revision });
    return box;
  }

  private visitDisplayed(element: Element, tag: string, box: Box, noted: Noted | undefined, parent: Level): boolean {
    const styling = stylingOf(element);
    const { position, overflow, flow } = styling;
    if (position !== 'static' || overflow !== 'visible') boxes.facts.delete(element);
    const control = noted?.kind === Kind.Control;
    const listed = control ? this.candidates.control(element, tag, box, flow, parent) : undefined;
    const shadow = tag === 'a' ? undefined : shadowOf(element);
    if (shadow) {
      noteRoot(shadow);
      this.census.take(shadow);
    }
    const assigned = tag === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    const slotted = assigned.length > 0 ? assigned.reverse() : undefined;
    const next = slotted ? slotted.pop()! : firstChild(shadow ?? element);
    const inside = listed ? insideOf(element, tag, !!shadow) : Inside.Content;
    // Otherwise a style could move, clip or reveal something in it and leave its branch the same size.
    const isSimple =
      (position === 'static' || position === 'relative') &&
      !shadow &&
      !styling.faint &&
      !styling.hidesBack &&
      !isTiny(box) &&
      !noted?.pinned &&
      !DEPENDENT.has(tag) &&
      (!control || listed?.box === box);
    if (control && (!next || tag === 'select' || tag === 'textarea' || inside === Inside.Name)) {
      if (isSimple) this.branches.unsure--;
      return false;
    }

    const standsForInput = tag === 'label' && this.candidates.label(element as HTMLLabelElement, box, parent);
    const inControl =
      parent.inControl ||
      standsForInput ||
      (!!listed && inside !== Inside.Content && (!isPopup(element) || isEditingHost(element)));
    const pointer = !inControl && styling.pointer;
    const handler =
      !!noted &&
      !control &&
      (inControl
        ? isIconButton(element)
        : hasHandler(element) || matches(element, HANDLER_ATTRIBUTES) || (tag === 'a' && looksLikeLink(element)));
    const suspicious = handler || (pointer && !parent.pointing && !control);
    const picture =
      PICTURES.has(tag) && !inControl && Math.min(box.right - box.left, box.bottom - box.top) >= SMALLEST_PICTURE;

    const ownBlock = flow !== Flow.Text || suspicious || picture || styling.clips || tag === 'label';
    const block = listed?.block ?? (ownBlock ? blockIn(parent.block, element, box, flow !== Flow.Block) : parent.block);
    let scope = placed(element, position, parent.scope);
    if (noted?.pinned) scope = { ...scope, popup: element };
    const fresh = !!this.reach.news?.hasAppeared(element);
    if (this.reach.news?.isPinned(element)) scope = { ...scope, pinned: this.screen };
    else if (tag === 'thead') scope = { ...scope, pinned: parent.box };
    if (
      (position === 'fixed' && areaOf(overlap(box, this.screen)) > 0.9 * areaOf(this.screen)) ||
      (noted?.pinned && matches(element, ':modal,[aria-modal=true]'))
    )
      this.covers.push(element);

    const painted = isPainted(element);
    const shows =
      painted && (suspicious || picture || overflow !== 'visible') && !isTiny(box) && !isOutOfReach(box, scope);
    const isPane = shows && !picture && !listed && overflows(element, overflow, box);
    if (isPane || (shows && picture))
      this.candidates.all.push(candidateOf(element, isPane ? Reason.Pane : Reason.Picture, box, scope, block));
    let suspect: Suspect | undefined;
    if (suspicious && !picture && !isOutOfReach(box, scope) && (shows || (!isTiny(box) && !!hoverTriggerOf(element)))) {
      const candidate = { ...candidateOf(element, Reason.Clickable, box, scope, block), onHover: !shows };
      suspect = { candidate, index: this.candidates.all.length, handler, pointer, isPane };
    }
    if (styling.clips && next) scope = clipping(element, box, overflow, position, scope);
    const squeezed = styling.clips && isTiny(box) && tag !== 'body' && tag !== 'html';
    const unseen = !painted && !showsItsText(element, parent.unseen);
    if (!control && ((unseen && !parent.unseen) || squeezed)) this.hidden.push(element);

    if (
      isSimple &&
      painted &&
      !picture &&
      !isPane &&
      (pointer || !suspicious) &&
      (!styling.clips || styling.ellipsis || PICTURES.has(tag))
    )
      this.branches.unsure--;

    const plain =
      !styling.faint &&
      !unseen &&
      !noted &&
      !suspicious &&
      !shadow &&
      overflow === 'visible' &&
      position !== 'fixed' &&
      tag !== 'label' &&
      tag !== 'slot' &&
      !PICTURES.has(tag);
    const isShut = tag === 'canvas' || tag === 'video' || (element instanceof HTMLDetailsElement && !element.open);
    const mute =
      parent.mute ||
      inside === Inside.Value ||
      (painted && styling.faint && !fadesIn(element, getComputedStyle(element)));
    const struck = parent.struck || styling.struck;
    const level: Level = {
      element,
      box,
      scope,
      block,
      next,
      slotted,
      styling,
      pointing: pointer,
      inControl,
      suspect,
      unseen: unseen || isShut,
      mute,
      struck,
      fresh: fresh || parent.fresh,
      plain,
    };
    this.levels.push(level);
    if (!unseen && !mute) {
      if (PICTURES.has(tag) && !picture && !inControl) this.runs.icon(level);
      else if (this.runs.pseudo(level, 0)) level.plain = false;
    }
    return level.plain;
  }
}

function overflows(element: Element, overflow: string, box: Box): boolean {
  if (
    overflow === 'visible' ||
    overflow === 'hidden' ||
    element === document.documentElement ||
    box.bottom - box.top < SMALLEST_PANE
  )
    return false;
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  const [across, down = across] = overflow.split(' ');
  return (
    (scrolls(down) && element.scrollHeight > element.clientHeight + 4) ||
    (scrolls(across) && element.scrollWidth > element.clientWidth + 4)
  );
}
