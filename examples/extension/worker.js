// Lists a tab and clicks in it, for the popup.

import { refIndex, renderPage, toPageState } from './page.js';

async function look(target) {
  // The default content policy forbids eval, so SNAPSHOT_SCRIPT is injected as a file. Its value is the result.
  const [{ result }] = await chrome.scripting.executeScript({ target, files: ['snapshot.js'] });
  return renderPage(toPageState(result));
}

/** Runs in the tab, in the same isolated world where the last snapshot left its elements. */
function clickListed(index) {
  const element = globalThis.__intenticRefs?.[index];
  if (!element?.isConnected) return false;
  element.click();
  return true;
}

async function answer({ tabId, ref }) {
  const target = { tabId };
  if (ref) {
    const [{ result: clicked }] = await chrome.scripting.executeScript({
      target,
      func: clickListed,
      args: [refIndex(ref)],
    });
    if (!clicked) return `${ref} is not on this page.\n\n${await look(target)}`;
  }
  return look(target);
}

chrome.runtime.onMessage.addListener((request, _sender, respond) => {
  answer(request).then(respond, (error) => respond(error.message));
  // Keeps the channel open until the answer is ready.
  return true;
});
