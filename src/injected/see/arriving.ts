// Whether one of the page's own style sheets is still on its way, so that a listing would be of a page about to change.

const ended = new WeakSet<EventTarget>();

export function watchSheets(): void {
  for (const type of ['load', 'error'])
    document.addEventListener(type, ({ target }: Event): void => void ended.add(target!), true);
}

export const awaitsSheet = (): boolean =>
  [...document.getElementsByTagName('link')].some(
    (link: HTMLLinkElement): boolean =>
      link.rel === 'stylesheet' && !link.sheet && !ended.has(link) && link.href.startsWith(location.origin),
  );
