// How much a loading page has to show.

import type { Content, Sign } from '../../channel';
import { shadowRoots } from '../../dom/roots';
import { matches } from '../../dom/tree';
import { newMotion } from './motion';
import { drawnSign, SIGNS, trailsOff } from './signs';

const FULL_TEXT_LENGTH = 500;

let known: { content: Content; sign: Sign } | undefined;

export function forgetContent(): void {
  if (known?.content !== 'full') known = undefined;
}

function measure(): { content: Content; sign: Sign } {
  let [length, isWorded] = [0, false];
  for (const root of [document.body ?? document, ...shadowRoots()]) {
    const walker = Document.prototype.createTreeWalker.call(document, root, NodeFilter.SHOW_TEXT);
    while (length < FULL_TEXT_LENGTH && walker.nextNode()) {
      const { nodeValue, parentElement } = walker.currentNode;
      const text = nodeValue!.trim();
      if (text === '' || !parentElement || !Element.prototype.checkVisibility.call(parentElement)) continue;
      if (trailsOff(text) && !matches(parentElement, 'a,a *,button,button *,option')) isWorded = true;
      else length += text.length;
    }
  }
  const drawn = drawnSign(newMotion(), Document.prototype.querySelectorAll.call(document, SIGNS));
  // Beside this much text, a spinner may be part of the page for good.
  if (length >= FULL_TEXT_LENGTH) return { content: drawn === 'running' ? 'some' : 'full', sign: 'none' };
  return { content: length === 0 ? 'none' : 'some', sign: drawn !== 'running' && isWorded ? 'worded' : drawn };
}

export const contentShown = (): Content => (known ??= measure()).content;

export function signOfLoading(): Sign {
  // A sign can come down with no change to the document.
  if (known?.sign !== 'none') forgetContent();
  return (known ??= measure()).sign;
}
