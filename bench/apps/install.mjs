// Installs the apps into one folder, once. It takes python3, npm and micromamba.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 2, 2] });
const ANGULAR = ['core', 'common', 'compiler', 'platform-browser', 'forms', 'material', 'cdk'];

export function python(home) {
  const bin = join(home, 'py/bin');
  if (!existsSync(join(bin, 'streamlit'))) {
    run('python3', '-m', 'venv', join(home, 'py'));
    run(join(bin, 'pip'), 'install', '-q', 'streamlit==1.69.0', 'jupyterlab==4.7.0', 'django==5.2.20');
  }
  return bin;
}

export function codeServer(home) {
  const prefix = join(home, 'code');
  if (!existsSync(prefix)) run('micromamba', 'create', '-qy', '-p', prefix, '-c', 'conda-forge', 'code-server=4.114.0');
  return join(prefix, 'bin');
}

export function angular(home) {
  const prefix = join(home, 'ng');
  if (!existsSync(prefix))
    run(
      'npm',
      'install',
      '--prefix',
      prefix,
      ...ANGULAR.map((name) => `@angular/${name}@20`),
      'rxjs@7',
      'zone.js@0.15',
    );
  return join(prefix, 'node_modules');
}
