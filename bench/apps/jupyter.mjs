// JupyterLab with a notebook, whose kernel answers over a WebSocket.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { python } from './install.mjs';

const CELLS = ['6*7', 'import time; time.sleep(2); print("Sl" + "ept")', 'print("Pr" + "inted")', '1/0', ''];
const cell = (source, id) => ({
  id: `c${id}`,
  cell_type: 'code',
  source,
  metadata: {},
  outputs: [],
  execution_count: null,
});
const metadata = { kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' } };

export async function jupyter({ home, folder, port, serve }) {
  const notebook = { nbformat: 4, nbformat_minor: 5, metadata, cells: CELLS.map(cell) };
  writeFileSync(join(folder, 'sums.ipynb'), JSON.stringify(notebook));
  await serve(join(python(home), 'jupyter-lab'), [
    `--port=${port}`,
    '--ip=127.0.0.1',
    '--no-browser',
    '--allow-root',
    '--IdentityProvider.token=',
    '--LabApp.news_url=None',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    '--LabApp.extension_manager=readonly',
  ]);
  const runCell = (web) => web.press('Shift+Enter');
  return {
    path: '/lab/tree/sums.ipynb',
    ready: 'Idle',
    actions: [
      ['a click in a cell', (web) => web.click({ selector: '.jp-Cell:first-child .cm-content' }), 'Mode: Edit'],
      ['6*7', runCell, '42'],
      ['a cell that takes 2 s', runCell, 'Slept'],
      ['a cell that prints', runCell, 'Printed'],
      ['a cell that fails', runCell, 'ZeroDivisionError'],
      ['Enter', (web) => web.press('Enter'), 'Mode: Edit'],
      ['typing', (web) => web.type('111*3'), '111*3'],
      ['the typed cell', runCell, '333'],
      ['a menu', (web) => web.click({ name: 'Kernel', role: 'menuitem' }), 'Interrupt Kernel'],
      ['Escape', (web) => web.press('Escape')],
    ],
  };
}
