// Finds what a person could act on, in document order, without computing a single name.

import { isEditingHost } from '../dom/field';
import {
  areaOf,
  drawnBox,
  gapBetween,
  isPainted,
  isRendered,
  isTiny,
  overlap,
  plainBox,
  viewport,
  type Box,
} from '../dom/geometry';
import { hasHandler, holdsIconButton, isIconButton } from '../dom/marks';
import { Memo, revision } from '../dom/memo';
import { noteRoot } from '../dom/roots';
import { attribute, firstElement, matches, nextElement, shadowOf, tagOf } from '../dom/tree';
import { Reason, type Candidate } from './candidate';
import type { Census, Noted } from './census';
import { decideClickable, type Suspect } from './clickable';
import { drawingOf } from './drawing';
import { hoverTriggerOf } from './hover';
import { HANDLER_ATTRIBUTES, isPopup, isRestyledInput, Kind, NATIVE_CONTROLS } from './kinds';
import { clipping, isClippedAway, isOutOfReach, placed, rootScope, scrolls, type Scope } from './scope';
import { mappedImageBox, showsAllTheSame } from './unpainted';

/** An element whose children are being visited. */
interface Level {
  next: Element | null;
  /** The rest of a slot's elements, last first. */
  slotted?: Element[];
  scope: Scope;
  /** Whether a pointer cursor here is already accounted for. */
  pointing: boolean;
  inControl: boolean;
  suspect?: Suspect;
  element?: Element;
  unseen?: boolean;
  /** Whether nothing in it so far could ever be listed, whatever its size and place. */
  plain: boolean;
}

interface Styling {
  pointer: boolean;
  position: string;
  overflow: string;
}

const SMALLEST_PICTURE = 120;
const SMALLEST_PANE = 24;
const PICTURES = new Set(['canvas', 'img', 'video', 'svg']);
const INLINE_TEXT = new Set([
  'span',
  'b',
  'i',
  'em',
  'strong',
  'code',
  'sup',
  'sub',
  'small',
  'cite',
  'abbr',
  'td',
  'th',
]);
const INNER_CONTROLS = `${NATIVE_CONTROLS},[role],slot`;
const NO_CONTENT = new Set([
  'head',
  'script',
  'style',
  'template',
  'noscript',
  'br',
  'wbr',
  'link',
  'meta',
  'defs',
  'colgroup',
]);

const stylings = new Memo<Styling>();
const unclipped = new Memo<true>();
const plainSubtrees = new Memo<true>();
const boxes = new Memo<{ box: Box; layout: string; revision: number }>();
const holdingControls = new Memo<boolean>();

function stylingOf(element: Element): Styling {
  const { cursor, position, overflow } = getComputedStyle(element);
  return { pointer: cursor.endsWith('pointer') || cursor === 'grab', position, overflow };
}

/** What is clipped is asked each time, since the focus or the pointer can open it with no mutation. */
function isClipped(element: Element, box: Box): boolean {
  if (unclipped.facts.has(element)) return false;
  const clipped = isClippedAway(getComputedStyle(element), box);
  if (!clipped) unclipped.facts.set(element, true);
  return clipped;
}

export class Walk {
  readonly found: Candidate[] = [];
  /** Fixed elements that fill the viewport, and open modals. */
  readonly covers: Element[] = [];
  /** Roots of what is not on show; text in them is news when they appear. */
  readonly hidden: Element[] = [];
  readonly visited = new Set<Element>();
  private readonly levels: Level[] = [];
  private readonly screen = viewport();
  private paths?: Set<Element>;
  private readonly restyled = new Set<Element>();

  constructor(
    private readonly census: Census,
    private readonly radius: number,
  ) {}

  from(root: Element): this {
    const { levels } = this;
    this.visit(root, { next: null, scope: rootScope(), pointing: false, inControl: false, plain: false });
    while (levels.length > 0) {
      const level = levels[levels.length - 1];
      const element = level.next;
      if (element) {
        level.next = level.slotted ? (level.slotted.pop() ?? null) : nextElement(element);
        if (!plainSubtrees.facts.has(element) && !this.visit(element, level)) level.plain = false;
      } else {
        levels.pop();
        if (level.suspect) decideClickable(level.suspect, this.found);
        if (level.plain) plainSubtrees.facts.set(level.element!, true);
        else if (levels.length > 0) levels[levels.length - 1].plain = false;
      }
    }
    return this;
  }

  private candidate(element: Element, reason: Reason, box: Box, scope: Scope): Candidate {
    return { element, reason, box, rank: gapBetween(box, scope.shown), scope };
  }

  /** Returns whether the element itself is plain. */
  private visit(element: Element, parent: Level): boolean {
    const noted = this.census.of(element);
    const tag = tagOf(element);
    if (NO_CONTENT.has(tag)) return true;
    if (
      !noted &&
      INLINE_TEXT.has(tag) &&
      !firstElement(element) &&
      !shadowOf(element) &&
      isPainted(element) &&
      (parent.pointing || getComputedStyle(element).cursor === 'auto')
    ) {
      plainSubtrees.facts.set(element, true);
      return true;
    }
    const box = this.boxOf(element, noted, parent.scope);
    const boxless = box.right === box.left && box.bottom === box.top;
    if (
      !boxless &&
      !parent.scope.popup &&
      !noted?.pinned &&
      gapBetween(box, this.screen) > this.radius &&
      !this.leadsNearer(element)
    )
      return false;
    if (noted) this.visited.add(element);
    if (noted && attribute(element, 'inert') !== null) this.dismiss(element);
    else if (noted?.kind === Kind.Frame) this.visitFrame(element, box, parent.scope);
    else if (boxless && tag !== 'area' && !isRendered(element) && getComputedStyle(element).display !== 'contents')
      this.visitUndisplayed(element, tag, parent);
    // Pages clip an input, or a speck of a box around it, and draw it in its label.
    else if (tag !== 'input' && !isTiny(box) && isClipped(element, box)) {
      this.hidden.push(element);
      this.dismiss(element);
    } else return this.visitDisplayed(element, tag, box, noted, parent);
    return false;
  }

  /** In the plain flow of a page that has kept its structure and height, a box only serves to rank. */
  private boxOf(element: Element, noted: Noted | undefined, scope: Scope): Box {
    const { layout } = this.census;
    const flows = layout !== '' && !scope.layer && scope.reach.bottom === Infinity;
    const known = flows ? boxes.facts.get(element) : undefined;
    if (known?.revision === revision && known.layout === layout) return known.box;
    const box = noted?.box ?? plainBox(element);
    if (flows && !isTiny(box) && !isOutOfReach(box, scope)) boxes.facts.set(element, { box, layout, revision });
    return box;
  }

  private leadsNearer(element: Element): boolean {
    return (this.paths ??= this.census.pathsWithin(this.radius)).has(element);
  }

  private visitDisplayed(element: Element, tag: string, box: Box, noted: Noted | undefined, parent: Level): boolean {
    const control = noted?.kind === Kind.Control;
    const listed = control && this.visitControl(element, tag, box, parent);
    const shadow = tag === 'a' ? undefined : shadowOf(element);
    if (shadow) {
      noteRoot(shadow);
      this.census.take(shadow);
    }
    const slotted =
      tag === 'slot' && element instanceof HTMLSlotElement && element.assignedNodes().length > 0
        ? element.assignedElements().reverse()
        : undefined;
    const next = slotted ? (slotted.pop() ?? null) : shadow ? shadow.firstElementChild : firstElement(element);
    if (
      control &&
      (!next ||
        tag === 'select' ||
        (listed &&
          !shadow &&
          tag[0] !== 'h' &&
          !holdsIconButton(element) &&
          !holdingControls.get(element, (): boolean => !!element.querySelector(INNER_CONTROLS))))
    )
      return false;
    const standsForInput = tag === 'label' && this.visitLabel(element as HTMLLabelElement, box, parent.scope);

    const styling = stylings.get(element, (): Styling => stylingOf(element));
    const { position, overflow } = styling;
    if (position !== 'static' || overflow !== 'visible') boxes.facts.delete(element);
    const inControl =
      parent.inControl || standsForInput || (listed && tag[0] !== 'h' && (!isPopup(element) || isEditingHost(element)));
    const pointer = !inControl && styling.pointer;
    const handler =
      !!noted &&
      !control &&
      (inControl ? isIconButton(element) : hasHandler(element) || matches(element, HANDLER_ATTRIBUTES));
    const suspicious = handler || (pointer && !parent.pointing && !control);
    const picture =
      PICTURES.has(tag) && !inControl && Math.min(box.right - box.left, box.bottom - box.top) >= SMALLEST_PICTURE;

    let scope = placed(element, position, parent.scope);
    if (noted?.pinned) scope = { ...scope, popup: element };
    if (
      (position === 'fixed' && areaOf(overlap(box, this.screen)) > 0.9 * areaOf(this.screen)) ||
      (noted?.pinned && matches(element, ':modal,[aria-modal=true]'))
    )
      this.covers.push(element);

    const shows =
      (suspicious || picture || overflow !== 'visible') &&
      !isTiny(box) &&
      !isOutOfReach(box, scope) &&
      isPainted(element);
    let suspect: Suspect | undefined;
    if (shows && picture) this.found.push(this.candidate(element, Reason.Picture, box, scope));
    else if (shows && !listed && overflows(element, overflow, box))
      this.found.push(this.candidate(element, Reason.Pane, box, scope));
    if (suspicious && !picture && !isOutOfReach(box, scope) && (shows || (!isTiny(box) && !!hoverTriggerOf(element)))) {
      suspect = {
        candidate: this.candidate(element, Reason.Clickable, box, scope),
        index: this.found.length,
        handler,
        pointer,
      };
    }
    if (overflow !== 'visible' && next && !/^(inline|contents)$/.test(getComputedStyle(element).display))
      scope = clipping(element, box, overflow, position, scope);
    const unseen =
      !control &&
      !parent.unseen &&
      (!isPainted(element) || (overflow !== 'visible' && isTiny(box))) &&
      !(box.right === box.left && overflow === 'visible');
    if (unseen) this.hidden.push(element);
    const plain =
      !unseen &&
      !noted &&
      !suspicious &&
      !shadow &&
      overflow === 'visible' &&
      position !== 'fixed' &&
      tag !== 'label' &&
      tag !== 'slot' &&
      !PICTURES.has(tag);
    this.levels.push({
      next,
      slotted,
      scope,
      pointing: pointer,
      inControl,
      suspect,
      element,
      plain,
      unseen: unseen || parent.unseen,
    });
    return plain;
  }

  /** Keeps what is inside `element` from being counted as further off. */
  private dismiss(element: Element): void {
    for (const each of Element.prototype.querySelectorAll.call(element, '*')) this.visited.add(each);
  }

  private visitFrame(element: Element, box: Box, scope: Scope): void {
    const own = placed(element, getComputedStyle(element).position, scope);
    if (!isTiny(box) && !isOutOfReach(box, own) && isPainted(element))
      this.found.push(this.candidate(element, Reason.Frame, box, own));
  }

  private visitControl(element: Element, tag: string, ownBox: Box, { scope, inControl }: Level): boolean {
    // A heading inside a link is already in the link's name.
    if ((tag === 'input' && this.restyled.has(element)) || (inControl && tag[0] === 'h')) return false;
    const drawing = drawingOf(element, ownBox);
    if (drawing) {
      // What conceals the control does not clip its drawing.
      const around = this.levels.findLast((level: Level): boolean => level.element === drawing)?.scope ?? scope;
      if (isOutOfReach(plainBox(drawing), around)) return false;
      this.found.push(this.candidate(element, Reason.Control, plainBox(drawing), around));
      return true;
    }
    const box = tag === 'area' ? mappedImageBox(element) : isTiny(ownBox) ? drawnBox(element) : ownBox;
    if (!box || isTiny(box)) return false;
    if (isOutOfReach(box, scope) && isOutOfReach(box, placed(element, getComputedStyle(element).position, scope)))
      return false;
    if (tag !== 'area' && !isPainted(element) && !showsAllTheSame(element, box !== ownBox)) return false;
    if (tag === 'input') this.restyled.add(element);
    this.found.push(this.candidate(element, Reason.Control, box, scope));
    return true;
  }

  /** Returns whether the label is listed in place of its hidden input. */
  private visitLabel(label: HTMLLabelElement, box: Box, scope: Scope): boolean {
    const input = label.control;
    if (
      !isRestyledInput(input) ||
      this.restyled.has(input) ||
      isTiny(box) ||
      isOutOfReach(box, scope) ||
      !isPainted(label)
    )
      return false;
    const own = plainBox(input);
    if (isPainted(input) && !isTiny(own) && !isOutOfReach(own, scope)) return false;
    this.restyled.add(input);
    this.visited.add(input);
    this.found.push(this.candidate(input, Reason.Control, box, scope));
    return true;
  }

  private visitUndisplayed(element: Element, tag: string, { scope }: Level): void {
    if (tag === 'input' || tag === 'option') return;
    this.hidden.push(element);
    const controls =
      this.census.of(element)?.kind === Kind.Control
        ? [element]
        : Element.prototype.querySelectorAll.call(element, `${NATIVE_CONTROLS},[role^=menuitem],[role=button]`);
    const trigger = controls.length > 0 || hasHandler(element) ? hoverTriggerOf(element) : undefined;
    if (!trigger) return;
    const box = plainBox(trigger);
    if (isOutOfReach(box, scope)) return;
    for (const control of controls.length > 0 ? controls : [element]) {
      if (control !== element && hoverTriggerOf(control) !== trigger) continue;
      const candidate = this.candidate(control, controls.length > 0 ? Reason.Control : Reason.Clickable, box, scope);
      // A whole menu that is folded away must not crowd out what is on show.
      if (controls.length > 4) candidate.rank += this.screen.bottom;
      this.found.push(candidate);
    }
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
