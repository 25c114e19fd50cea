// Watches what a page makes of a drag.

let dragStart: Event | undefined;
let lastOffer: Event | undefined;
let watching = new AbortController();

function listen(type: string, listener: (event: Event) => void): void {
  addEventListener(type, listener, { capture: true, signal: watching.signal });
}

function forget(): void {
  watching.abort();
  [watching, dragStart, lastOffer] = [new AbortController(), undefined, undefined];
}

export function watchForDrag(): void {
  forget();
  listen('dragstart', (event: Event): void => void (dragStart = event));
}

export const nativeDragBegan = (): boolean => !!dragStart && !dragStart.defaultPrevented;

/** The browser opens a file whose drop nobody cancels, so it is cancelled after the page's last listener. */
function keepFromBrowser(drop: Event): void {
  const cancel = (): void => {
    if (drop.cancelBubble || drop.currentTarget === window) drop.preventDefault();
  };
  for (const target of drop.composedPath()) target.addEventListener('drop', cancel, { signal: watching.signal });
}

export function watchForDrop(): void {
  forget();
  listen('dragover', (event: Event): void => void (lastOffer = event));
  listen('dragleave', (): void => void (lastOffer = undefined));
  listen('drop', keepFromBrowser);
}

export const takesDrop = (): boolean => !!lastOffer?.defaultPrevented;
