// Finds what a person could act on, in document order, without computing a single name.

import { isEditingHost } from '../role';
import { attribute, firstElement, matches, nextElement, shadowOf, tagOf } from '../tree';
import type { Census } from './census';
import { decideClickable, type Suspect } from './clickable';
import { areaOf, drawnBox, gapBetween, isPainted, isRendered, isTiny, isVisible, overlap, plainBox, viewport, type Box } from './geometry';
import { hoverTriggerOf } from './hover';
import { HANDLER_ATTRIBUTES, isPopup, isRestyledInput, Kind, NATIVE_CONTROLS } from './kinds';
import { hasHandler } from './marks';
import { clipping, isOutOfReach, placed, rootScope, scrolls, type Scope } from './scope';

/** Why an element is listed. */
export const enum Reason { Control, Clickable, Pane, Picture, Frame }

export interface Candidate {
  element: Element;
  reason: Reason;
  box: Box;
  /** Lower is nearer to where the person looks. */
  rank: number;
  scope: Scope;
}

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
}

const SMALLEST_PICTURE = 120;
const SMALLEST_PANE = 24;
const NO_CONTENT = new Set(['head', 'script', 'style', 'template', 'noscript', 'br', 'wbr', 'link', 'meta', 'defs', 'colgroup']);

export class Walk {
  readonly found: Candidate[] = [];
  /** Fixed elements that fill the viewport, and open modals. */
  readonly covers: Element[] = [];
  /** Roots of what is not displayed; text in them is news when they appear. */
  readonly hidden: Element[] = [];
  readonly visited = new Set<Element>();
  private readonly levels: Level[] = [];
  private readonly screen = viewport();
  private readonly paths: Set<Element>;
  private readonly restyled = new Set<Element>();

  constructor(private readonly census: Census, private readonly radius: number) {
    this.paths = radius === Infinity ? new Set() : census.pathsWithin(radius);
  }

  from(root: Element): this {
    const { levels } = this;
    this.visit(root, { next: null, scope: rootScope(), pointing: false, inControl: false });
    while (levels.length > 0) {
      const level = levels[levels.length - 1];
      const element = level.next;
      if (element) {
        level.next = level.slotted ? (level.slotted.pop() ?? null) : nextElement(element);
        this.visit(element, level);
      } else {
        levels.pop();
        if (level.suspect) decideClickable(level.suspect, this.found);
      }
    }
    return this;
  }

  private candidate(element: Element, reason: Reason, box: Box, scope: Scope): Candidate {
    return { element, reason, box, rank: gapBetween(box, scope.shown), scope };
  }

  private visit(element: Element, parent: Level): void {
    const noted = this.census.noted.get(element);
    const tag = tagOf(element);
    if (NO_CONTENT.has(tag)) return;
    const box = noted?.box ?? plainBox(element);
    const boxless = box.right === box.left && box.bottom === box.top;
    if (!boxless && !parent.scope.popup && gapBetween(box, this.screen) > this.radius && !this.paths.has(element) && noted?.gap !== 0) return;
    if (noted) {
      this.visited.add(element);
      if (attribute(element, 'inert') !== null) return this.dismiss(element);
      if (noted.kind === Kind.Frame) return this.visitFrame(element, box, parent.scope);
    }
    if (boxless && tag !== 'area' && !isRendered(element) && getComputedStyle(element).display !== 'contents') return this.visitUndisplayed(element, tag, parent);

    const control = noted?.kind === Kind.Control;
    const listed = control && this.visitControl(element, tag, box, parent);
    const shadow = shadowOf(element);
    if (shadow) this.census.take(shadow);
    const slotted = tag === 'slot' && element instanceof HTMLSlotElement && element.assignedNodes().length > 0 ? element.assignedElements().reverse() : undefined;
    const next = slotted ? (slotted.pop() ?? null) : shadow ? shadow.firstElementChild : firstElement(element);
    if (control && (!next || tag === 'select' || (listed && !shadow && !slotted && !element.querySelector(`${NATIVE_CONTROLS},[role]`) && tag[0] !== 'h'))) return;
    if (tag === 'label') this.visitLabel(element as HTMLLabelElement, box, parent.scope);

    const style = getComputedStyle(element);
    const inControl = parent.inControl || (listed && tag[0] !== 'h' && (!isPopup(element) || isEditingHost(element)));
    const pointer = !inControl && /pointer|grab/.test(style.cursor);
    const handler = !control && !inControl && (hasHandler(element) || (!!noted && matches(element, HANDLER_ATTRIBUTES)));
    const suspicious = handler || (pointer && !parent.pointing && !control);
    const picture = (tag === 'canvas' || tag === 'img' || tag === 'video' || tag === 'svg') && !inControl && Math.min(box.right - box.left, box.bottom - box.top) >= SMALLEST_PICTURE;
    // Only a large leaf can be a pane or a backdrop.
    if (!next && !suspicious && !picture && box.bottom - box.top < 2 * SMALLEST_PANE) return;

    const { position, overflow } = style;
    let scope = placed(element, position, parent.scope);
    if (noted && isPopup(element)) scope = { ...scope, popup: element };
    if ((position === 'fixed' && areaOf(overlap(box, this.screen)) > 0.9 * areaOf(this.screen)) || (noted && matches(element, ':modal,[aria-modal=true]'))) this.covers.push(element);

    const shows = (suspicious || picture || overflow !== 'visible') && !isTiny(box) && !isOutOfReach(box, scope) && isPainted(element);
    let suspect: Suspect | undefined;
    if (shows && picture) this.found.push(this.candidate(element, Reason.Picture, box, scope));
    else if (shows && !listed && overflows(element, overflow, box)) this.found.push(this.candidate(element, Reason.Pane, box, scope));
    if (suspicious && !picture && !isOutOfReach(box, scope) && (shows || (!isTiny(box) && !!hoverTriggerOf(element)))) {
      suspect = { candidate: this.candidate(element, Reason.Clickable, box, scope), index: this.found.length, handler, pointer };
    }
    if (overflow !== 'visible' && !boxless && style.display !== 'inline') scope = clipping(element, box, overflow, position, scope);
    this.levels.push({ next, slotted, scope, pointing: pointer, inControl, suspect });
  }

  /** Keeps what is inside `element` from being counted as further off. */
  private dismiss(element: Element): void {
    for (const each of Element.prototype.querySelectorAll.call(element, '*')) this.visited.add(each);
  }

  private visitFrame(element: Element, box: Box, scope: Scope): void {
    const own = placed(element, getComputedStyle(element).position, scope);
    if (!isTiny(box) && !isOutOfReach(box, own) && isPainted(element)) this.found.push(this.candidate(element, Reason.Frame, box, own));
  }

  private visitControl(element: Element, tag: string, ownBox: Box, { scope, inControl }: Level): boolean {
    // A heading inside a link is already in the link's name.
    if (this.restyled.has(element) || (inControl && tag[0] === 'h')) return false;
    const box = tag === 'area' ? mappedImageBox(element) : isTiny(ownBox) ? drawnBox(element) : ownBox;
    if (!box || isTiny(box)) return false;
    if (isOutOfReach(box, scope) && isOutOfReach(box, placed(element, getComputedStyle(element).position, scope))) return false;
    if (tag !== 'area' && !isPainted(element) && !showsAllTheSame(element, box !== ownBox)) return false;
    if (isRestyledInput(element)) this.restyled.add(element);
    this.found.push(this.candidate(element, Reason.Control, box, scope));
    return true;
  }

  private visitLabel(label: HTMLLabelElement, box: Box, scope: Scope): void {
    const input = label.control;
    if (!isRestyledInput(input) || this.restyled.has(input) || isTiny(box) || isOutOfReach(box, scope) || !isPainted(label)) return;
    const own = plainBox(input);
    if (isPainted(input) && !isTiny(own) && !isOutOfReach(own, scope)) return;
    this.restyled.add(input);
    this.visited.add(input);
    this.found.push(this.candidate(input, Reason.Control, box, scope));
  }

  private visitUndisplayed(element: Element, tag: string, { scope }: Level): void {
    if (tag === 'input' || tag === 'option') return;
    this.hidden.push(element);
    const controls = this.census.noted.get(element)?.kind === Kind.Control ? [element] : Element.prototype.querySelectorAll.call(element, `${NATIVE_CONTROLS},[role^=menuitem],[role=button]`);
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
  if (overflow === 'visible' || overflow === 'hidden' || element === document.documentElement || box.bottom - box.top < SMALLEST_PANE) return false;
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  const [across, down = across] = overflow.split(' ');
  return (scrolls(down) && element.scrollHeight > element.clientHeight + 4) || (scrolls(across) && element.scrollWidth > element.clientWidth + 4);
}

/** For a control that the browser says it does not paint. */
function showsAllTheSame(element: Element, seenByContents: boolean): boolean {
  const { display, opacity, visibility } = getComputedStyle(element);
  if (seenByContents && display === 'contents') return visibility === 'visible';
  // A transparent field laid over the page's own drawing of it.
  const overlaid = opacity === '0' && matches(element, 'input,select') && isVisible(element) && !!element.parentElement && isPainted(element.parentElement);
  return (overlaid && attribute(element, 'aria-hidden') !== 'true') || !!hoverTriggerOf(element);
}

export function mappedImage(area: Element): Element | null {
  const name = area.closest('map')?.name;
  return name ? document.querySelector(`img[usemap="#${CSS.escape(name)}"]`) : null;
}

function mappedImageBox(area: Element): Box | undefined {
  const image = mappedImage(area);
  return image && isPainted(image) ? plainBox(image) : undefined;
}
