// Runs in the browser's PDF viewer, which has the file as it came, and parses it in a sandbox.

interface Plugin {
  selectAll(): void;
  getSelectedText(): Promise<{ selectedText: string }>;
  setPresentationMode(on: boolean): void;
  getSaveDataBlock(kind: 'ORIGINAL', offset: number, size: number): Promise<Block>;
}
interface Block {
  dataToSave: ArrayBuffer;
  totalFileSize: number;
}
interface Viewer extends Element {
  loadState_?: 'loading' | 'success' | 'failed';
  showPasswordDialog_?: boolean;
  documentDimensions?: { pageDimensions: unknown[] };
  pluginController_: Plugin;
  /** Ours, so that reading on does not go through every page again. */
  wholeText?: Promise<string>;
}

const POLL_MS = 20;
const BLOCK_SIZE = 16_000_000;

const viewer = (): Viewer => document.querySelector('pdf-viewer') as Viewer;

export async function open(): Promise<'locked' | 'damaged' | { pages: number }> {
  for (; ; await new Promise((done: (value: unknown) => void): unknown => setTimeout(done, POLL_MS))) {
    const { loadState_: state, showPasswordDialog_: asks, documentDimensions: layout } = viewer() ?? {};
    if (state === 'success') return { pages: layout?.pageDimensions.length ?? 0 };
    if (state === 'failed') return 'damaged';
    if (asks) return 'locked';
  }
}

async function selectAndRead(plugin: Plugin): Promise<string> {
  plugin.selectAll();
  const { selectedText } = await plugin.getSelectedText();
  // No other message clears the selection.
  plugin.setPresentationMode(true);
  plugin.setPresentationMode(false);
  return selectedText.replaceAll('\r\n', '\n').trim();
}

export async function text(max: number): Promise<string> {
  return (await (viewer().wholeText ??= selectAndRead(viewer().pluginController_))).slice(0, max).toWellFormed();
}

/** In base64, or null if the file has more than `max` bytes. */
export async function original(max: number): Promise<string | null> {
  const plugin = viewer().pluginController_;
  const { dataToSave: first, totalFileSize: total } = await plugin.getSaveDataBlock('ORIGINAL', 0, 0);
  if (total > max) return null;
  const bytes = new Uint8Array(total);
  bytes.set(new Uint8Array(first));
  for (let at = first.byteLength; at < total; at += BLOCK_SIZE) {
    const { dataToSave } = await plugin.getSaveDataBlock('ORIGINAL', at, Math.min(BLOCK_SIZE, total - at));
    bytes.set(new Uint8Array(dataToSave), at);
  }
  return (bytes as unknown as { toBase64(): string }).toBase64();
}
