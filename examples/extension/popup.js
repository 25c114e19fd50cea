// Shows the worker's listing of the active tab, and asks it to click the ref typed.

async function show(ref) {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  document.querySelector('pre').textContent = await chrome.runtime.sendMessage({ tabId: tab.id, ref });
}

document.querySelector('form').addEventListener('submit', (event) => {
  event.preventDefault();
  show(event.target.ref.value);
});
show();
