// Django's admin: forms and full page loads.

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { python } from './install.mjs';

const PASSWORD = 'Bench-pass-4711';

export async function django({ home, folder, port, serve }) {
  const interpreter = join(python(home), 'python');
  const env = { ...process.env, DJANGO_SUPERUSER_PASSWORD: PASSWORD };
  const run = (...args) => execFileSync(interpreter, args, { cwd: folder, env });
  run('-m', 'django', 'startproject', 'shop', '.');
  run('manage.py', 'migrate');
  run('manage.py', 'createsuperuser', '--noinput', '--username=staff', '--email=staff@example.test');
  await serve(interpreter, ['manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`]);
  const click = (selector) => (web) => web.click({ selector });
  const fill = (selector, text, submit) => (web) => web.fill({ selector }, text, submit);
  return {
    path: '/admin/',
    ready: 'Username',
    actions: [
      ['a field', fill('#id_username', 'staff', false)],
      ['signing in', fill('#id_password', PASSWORD, true), 'Site administration'],
      ['a link', click('.model-group .addlink'), 'Add group'],
      ['a name', fill('#id_name', 'Packers', false)],
      ['a filter', fill('#id_permissions_input', 'session', false)],
      ['choosing all', click('#id_permissions_add_all')],
      ['saving', click('[name=_save]'), 'added successfully'],
      ['a checkbox', click('#action-toggle'), '1 of 1 selected'],
      ['a search', fill('#searchbar', 'nobody', true), '0 results'],
      ['the side bar', click('#toggle-nav-sidebar')],
    ],
  };
}
