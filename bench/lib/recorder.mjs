// Records when a tab's visible text or the state of its controls changes, over a line that is not the library's.

import { once } from 'node:events';
import { fromRoot } from './product.mjs';

const WebSocket = fromRoot('ws');

function watch() {
  let last;
  const look = () => {
    const at = Date.now();
    const states = document.querySelectorAll(':checked,[aria-checked=true],[aria-expanded=true],[aria-selected=true]');
    const shown = `${document.body?.innerText}\n${states.length} ${document.activeElement?.value ?? ''}`;
    if (shown !== last) globalThis.record(JSON.stringify({ at, shown }));
    last = shown;
  };
  const start = () => {
    new MutationObserver(look).observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributes: true,
    });
    look();
  };
  for (const type of ['input', 'transitionend', 'animationend']) addEventListener(type, look, true);
  if (window === top) addEventListener('DOMContentLoaded', start);
}

/** Resolves to a list that grows by `{ at, shown }` with each change in the browser's first tab. */
export async function record(socketUrl, tabId) {
  const socket = new WebSocket(new URL(`/devtools/page/${tabId}`, socketUrl)).on('error', () => {});
  await once(socket, 'open');
  const changes = [];
  const commands = [
    ['Page.enable'],
    ['Runtime.enable'],
    ['Runtime.addBinding', { name: 'record', executionContextName: 'recorder' }],
    ['Page.addScriptToEvaluateOnNewDocument', { source: `(${watch})()`, worldName: 'recorder' }],
  ];
  commands.forEach(([method, params], id) => socket.send(JSON.stringify({ id, method, params })));
  await new Promise((ready) =>
    socket.on('message', (text) => {
      const { id, method, params } = JSON.parse(text);
      if (id === commands.length - 1) ready();
      if (method === 'Runtime.bindingCalled') changes.push(JSON.parse(params.payload));
    }),
  );
  return changes;
}
