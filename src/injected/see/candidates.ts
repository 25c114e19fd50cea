// Turns the controls and frames that a walk meets into the candidates of its outline.

import { drawnBox, isPainted, isTiny, plainBox, type Box } from '../dom/geometry';
import { hasHandler } from '../dom/marks';
import { drawingOf } from './drawing';
import { hoverTriggerOf } from './hover';
import { isRestyledInput, NATIVE_CONTROLS } from './kinds';
import { blockIn, Reason, type Block, type Candidate } from './outline';
import { isOutOfReach, placed, rankOf, type Scope } from './scope';
import { Flow, stylingOf } from './styling';
import { awaitedImageBox, mappedImageBox, showsAllTheSame } from './unpainted';

/** The element that a control is directly in. */
interface Surrounding {
  scope: Scope;
  block: Block;
  inControl: boolean;
}

export const candidateOf = (element: Element, reason: Reason, box: Box, scope: Scope, block: Block): Candidate => ({
  element,
  reason,
  box,
  rank: rankOf(box, scope),
  scope,
  block,
  onHover: false,
});

export class Candidates {
  readonly all: Candidate[] = [];
  /** The notable elements that are accounted for, whether or not they are listed. */
  readonly reached: Element[] = [];
  /** The inputs that are listed, for which no label is to stand. */
  readonly restyled = new Set<Element>();

  /** `scopeIn` knows the elements that the walk is now inside. */
  constructor(
    private readonly screen: Box,
    private readonly scopeIn: (ancestor: Element) => Scope | undefined,
  ) {}

  /** Keeps what is inside `element` from being counted as further off. */
  dismiss(element: Element): void {
    for (const each of Element.prototype.querySelectorAll.call(element, '*')) this.reached.push(each);
  }

  private list(
    element: Element,
    reason: Reason,
    box: Box,
    scope: Scope,
    parent: Surrounding,
    inline: boolean,
  ): Candidate {
    const candidate = candidateOf(element, reason, box, scope, blockIn(parent.block, element, box, inline));
    this.all.push(candidate);
    return candidate;
  }

  frame(element: Element, box: Box, parent: Surrounding): void {
    const own = placed(element, getComputedStyle(element).position, parent.scope);
    if (!isTiny(box) && !isOutOfReach(box, own) && isPainted(element))
      this.list(element, Reason.Frame, box, own, parent, false);
  }

  control(element: Element, tag: string, ownBox: Box, flow: Flow, parent: Surrounding): Candidate | undefined {
    const { scope, inControl } = parent;
    // A heading inside a link is already in the link's name.
    if ((tag === 'input' && this.restyled.has(element)) || (inControl && tag[0] === 'h')) return undefined;
    const drawing = drawingOf(element, ownBox);
    if (drawing) {
      // What conceals the control does not clip its drawing.
      const [drawn, around] = [plainBox(drawing), this.scopeIn(drawing) ?? scope];
      return isOutOfReach(drawn, around) ? undefined : this.list(element, Reason.Control, drawn, around, parent, false);
    }
    const box =
      tag === 'area'
        ? mappedImageBox(element)
        : isTiny(ownBox)
          ? (awaitedImageBox(element) ?? drawnBox(element))
          : ownBox;
    if (!box || isTiny(box)) return undefined;
    if (isOutOfReach(box, scope) && isOutOfReach(box, placed(element, stylingOf(element).position, scope)))
      return undefined;
    const painted = tag === 'area' || isPainted(element);
    if (!painted && !showsAllTheSame(element, box !== ownBox)) return undefined;
    if (tag === 'input') this.restyled.add(element);
    const candidate = this.list(element, Reason.Control, box, scope, parent, flow !== Flow.Block);
    candidate.onHover = !painted && !!hoverTriggerOf(element);
    return candidate;
  }

  /** Returns whether the label is listed in place of its hidden input. */
  label(label: HTMLLabelElement, box: Box, parent: Surrounding): boolean {
    const [input, { scope }] = [label.control, parent];
    if (
      !isRestyledInput(input) ||
      this.restyled.has(input) ||
      isTiny(box) ||
      isOutOfReach(box, scope) ||
      !isPainted(label)
    )
      return false;
    const own = plainBox(input);
    const isSqueezed = input.parentElement !== label && label.contains(input) && isTiny(plainBox(input.parentElement!));
    if (isPainted(input) && !isTiny(own) && !isOutOfReach(own, scope) && !isSqueezed) return false;
    this.restyled.add(input);
    this.reached.push(input);
    this.list(input, Reason.Control, box, scope, parent, stylingOf(label).flow !== Flow.Block);
    return true;
  }

  /** Lists what hovering would display. */
  undisplayed(element: Element, isControl: boolean, parent: Surrounding): void {
    const controls = isControl
      ? [element]
      : Element.prototype.querySelectorAll.call(element, `${NATIVE_CONTROLS},[role^=menuitem],[role=button]`);
    const trigger = controls.length > 0 || hasHandler(element) ? hoverTriggerOf(element) : undefined;
    if (!trigger) return;
    const box = plainBox(trigger);
    if (isOutOfReach(box, parent.scope)) return;
    for (const control of controls.length > 0 ? controls : [element]) {
      if (control !== element && hoverTriggerOf(control) !== trigger) continue;
      const candidate = this.list(
        control,
        controls.length > 0 ? Reason.Control : Reason.Clickable,
        box,
        parent.scope,
        parent,
        false,
      );
      candidate.onHover = true;
      this.reached.push(control);
      // A whole menu that is folded away must not crowd out what is on show.
      if (controls.length > 4) candidate.rank += this.screen.bottom;
    }
  }
}
