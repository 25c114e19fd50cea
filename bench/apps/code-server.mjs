// VS Code in the browser, with its workers, its extension host and a blinking caret.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeServer as installed } from './install.mjs';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'chat.disableAIFeatures': true,
  'git.enabled': false,
};

export async function codeServer({ home, folder, port, serve }) {
  const [project, data] = [join(folder, 'project'), join(folder, 'data')];
  for (const path of [project, join(data, 'User')]) mkdirSync(path, { recursive: true });
  writeFileSync(join(data, 'User/settings.json'), JSON.stringify(SETTINGS));
  writeFileSync(join(project, 'notes.txt'), 'apples\npears\nplums\n');
  writeFileSync(join(project, 'prices.txt'), 'quinces\n');
  const off = ['telemetry', 'update-check', 'workspace-trust', 'getting-started-override'];
  const args = [`--bind-addr=127.0.0.1:${port}`, '--auth=none', `--user-data-dir=${data}`];
  await serve(join(installed(home), 'code-server'), [...args, ...off.map((each) => `--disable-${each}`)], {
    EXTENSIONS_GALLERY: '{}',
  });
  return {
    path: `/?folder=${project}`,
    ready: 'prices.txt',
    actions: [
      ['opening a file', (web) => web.click({ selector: '[role=treeitem][aria-label="notes.txt"]' }), 'plums'],
      ['a click in the editor', (web) => web.click({ selector: '.view-line:first-child' }), 'Ln 1, Col 7'],
      ['an arrow key', (web) => web.press('ArrowDown'), 'Ln 2'],
      ['another arrow key', (web) => web.press('ArrowDown'), 'Ln 3'],
      ['typing', (web) => web.type('!'), 'plums!'],
      ['saving', (web) => web.press('Control+s')],
      ['the file picker', (web) => web.press('Control+p'), 'recently opened'],
      ['a search in it', (web) => web.type('pri'), 'file results'],
      ['picking the file', (web) => web.press('Enter'), 'quinces'],
      ['the search pane', (web) => web.press('Control+Shift+f'), 'SEARCH'],
    ],
  };
}
