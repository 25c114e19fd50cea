// Which element holds which frame. Only the browser knows, so Rust tells each document.

import { isConnected } from './tree';

const frameIds = new WeakMap<Element, string>();
const owners = new Map<string, WeakRef<HTMLElement>>();

export const frameIdOf = (owner: Element): string | undefined => frameIds.get(owner);

export function bindFrame(owner: HTMLElement, frameId: string): void {
  for (const [id, each] of owners) if (!each.deref()?.isConnected) owners.delete(id);
  frameIds.set(owner, frameId);
  owners.set(frameId, new WeakRef(owner));
}

/** The element that holds a frame, while it is on the page. */
export function holderOf(frameId: string): HTMLElement | undefined {
  const owner = owners.get(frameId)?.deref();
  return owner && isConnected(owner) ? owner : undefined;
}

export const holders = (): HTMLElement[] =>
  [...owners.keys()].flatMap((id: string): HTMLElement | [] => holderOf(id) ?? []);
