// `doctor`: which browser would be used and why, and whether it works.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BrowserOptions } from '../../../index.js';
import { browser } from '../browser';
import { diagnose } from './lifetime';
import { columns, print } from './terminal';

function showChoice(options: BrowserOptions): void {
  const { defaultBrowser, installed, picked, why, profile, headless } = diagnose(options);
  const rows: [string, string][] = [
    ['Default browser', defaultBrowser ?? 'none recognised'],
    ['Installed', installed.join(', ') || 'none found'],
    ['Picked', picked ?? 'none'],
  ];
  // Without a pick, the launch fails with the same reason.
  if (picked) rows.push(['Why', why], ['Profile', profile ?? ''], ['Window', headless ? 'no (headless)' : 'yes']);
  print(columns(rows));
}

/** Throws what stands in the way. The real profile and output folder are not touched. */
export async function doctor(options: BrowserOptions, version: string): Promise<void> {
  print(`intentic-browser ${version} on Node ${process.versions.node}, ${process.platform} ${process.arch}`);
  if (!options.cdpUrl) showChoice(options);
  const folder = mkdtempSync(join(tmpdir(), 'intentic-doctor-'));
  try {
    const started = performance.now();
    await using web = browser({ ...options, profileDir: join(folder, 'profile'), outputDir: folder, auditLog: false });
    await web.open();
    const took = Math.round(performance.now() - started);
    const engine = /Chrome\/(\d+)/.exec(await web.evaluate('navigator.userAgent'))?.[1] ?? 'of unknown version';
    print(`OK: ${options.cdpUrl ? 'attached to' : 'started'} Chromium ${engine} and read a page in ${took} ms.`);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
