// An Angular Material page under zone.js, compiled in the browser.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '../lib/product.mjs';
import { angular as installed, python } from './install.mjs';

const TEMPLATE = `
  <button mat-flat-button (click)="count = count + 1">Count</button> Counted {{ count }}
  <button mat-button (click)="inSteps()">Steps</button> <button mat-button (click)="load()">Load</button>
  <button mat-button (click)="snacks.open('Archived', 'Undo', { duration: 60000 })">Archive</button>
  <button mat-button (click)="dialogs.open(question)">Delete</button>
  <p>{{ status }}</p> @if (busy) { <mat-spinner diameter="20" /> }
  <mat-checkbox #gift>Gift</mat-checkbox> {{ gift.checked ? 'Wrapped' : 'Plain' }}
  <mat-form-field><mat-label>Search</mat-label><input matInput (input)="typed.next($event.target.value)"></mat-form-field>
  <mat-form-field><mat-label>Size</mat-label><mat-select #size><mat-option value="L">Large</mat-option></mat-select></mat-form-field>
  Size is {{ size.value }}
  <mat-tab-group><mat-tab label="Summary">Twelve orders</mat-tab><mat-tab label="Details">Order by order</mat-tab></mat-tab-group>
  <ng-template #question><p>Delete for good?</p><button mat-button mat-dialog-close>Keep</button></ng-template>`;

const MODULES = {
  'button': 'MatButtonModule',
  'checkbox': 'MatCheckboxModule',
  'dialog': 'MatDialogModule',
  'input': 'MatInputModule',
  'progress-spinner': 'MatProgressSpinnerModule',
  'select': 'MatSelectModule',
  'tabs': 'MatTabsModule',
};

const SOURCE = `import 'zone.js'; import '@angular/compiler'; import '@angular/material/prebuilt-themes/azure-blue.css';
import { Component, inject, provideZoneChangeDetection } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { MatDialog } from '@angular/material/dialog'; import { MatSnackBar } from '@angular/material/snack-bar';
import { debounceTime, Subject } from 'rxjs';
${Object.entries(MODULES)
  .map(([path, name]) => `import { ${name} } from '@angular/material/${path}';`)
  .join('\n')}
const get = () => fetch('/orders.txt', { cache: 'no-store' }).then((reply) => reply.text());
class Orders {
  count = 0; status = ''; busy = false; typed = new Subject(); dialogs = inject(MatDialog); snacks = inject(MatSnackBar);
  constructor() { this.typed.pipe(debounceTime(300)).subscribe((text) => get().then(() => this.status = 'Found ' + text)) }
  inSteps() { setTimeout(() => setTimeout(() => this.status = 'Stepped', 200), 200) }
  load() { this.busy = true; setTimeout(() => get().then((text) => { this.status = text; this.busy = false }), 1200) }
}
const imports = [${Object.values(MODULES)}];
bootstrapApplication(Component({ selector: 'app-orders', imports, template: ${JSON.stringify(TEMPLATE)} })(Orders),
  { providers: [provideZoneChangeDetection()] });`;

export async function angular({ home, folder, port, serve }) {
  await fromRoot('esbuild').build({
    stdin: { contents: SOURCE, resolveDir: installed(home) },
    bundle: true,
    conditions: ['style'],
    outfile: join(folder, 'app.js'),
  });
  const page =
    '<!doctype html><meta charset=utf-8><link rel=stylesheet href=app.css><app-orders></app-orders><script src=app.js></script>';
  writeFileSync(join(folder, 'index.html'), page);
  writeFileSync(join(folder, 'orders.txt'), 'Orders loaded');
  await serve(join(python(home), 'python'), ['-m', 'http.server', '--bind=127.0.0.1', String(port)]);
  const click = (name, role) => (web) => web.click({ name, role });
  return {
    path: '/',
    ready: 'Twelve orders',
    actions: [
      ['a button', click('Count'), 'Counted 1'],
      ['two timers in a row', click('Steps'), 'Stepped'],
      ['a load under a spinner', click('Load'), 'Orders loaded'],
      ['a checkbox', click('Gift'), 'Wrapped'],
      ['a debounced search', (web) => web.fill({ name: 'Search' }, 'tea'), 'Found tea'],
      ['a list', click('Size', 'combobox'), 'Large'],
      ['its option', click('Large'), 'Size is L'],
      ['a tab', click('Details'), 'Order by order'],
      ['a dialog', click('Delete'), 'Delete for good?'],
      ['closing it', click('Keep')],
      ['a snack bar', click('Archive'), 'Archived'],
    ],
  };
}
