// The browser's globals. In a document that ran before we came, a name such as `Node` or `event` may be the page's
// own, for anything at all. An empty frame then lends what the name stood for.

type Globals = typeof globalThis;

let lent: PropertyDescriptorMap | undefined;

function borrow(name: string): PropertyDescriptor {
  if (!lent) {
    const frame = document.createElementNS('http://www.w3.org/1999/xhtml', 'iframe') as HTMLIFrameElement;
    document.documentElement.appendChild(frame);
    try {
      lent = Object.getOwnPropertyDescriptors(frame.contentWindow as object);
    } finally {
      frame.remove();
    }
  }
  return lent[name];
}

/** The class of that name, if the document has one and it is the browser's or stands in for it. */
export function genuine(name: string): NewableFunction | undefined {
  const found: unknown = Reflect.get(globalThis, name);
  if (typeof found !== 'function') return undefined;
  const isTagged = found.prototype?.[Symbol.toStringTag] === name;
  return isTagged || `${found}` === `function ${name}() { [native code] }` ? found : undefined;
}

/** A borrowed class serves to make objects. This document's are no instances of it, and not all its methods work. */
export const classOf = <Name extends keyof Globals>(name: Name): Globals[Name] => genuine(name) ?? borrow(name).value;

/** Reads a property of the window, whatever the page assigns to it. */
export function ofWindow<Value>(name: string): () => Value {
  const { get, value } = Object.getOwnPropertyDescriptor(window, name) ?? {};
  // Polyfills assign such an object back to its name.
  if (value?.[Symbol.toStringTag]?.toLowerCase() === name) return (): Value => value;
  return (get ?? borrow(name).get!).bind(window);
}
