// The fixture's main process: one hidden window on a throwaway profile.

const { join } = require('node:path');
const { app, BrowserWindow } = require('electron');
const { configureElectronNetwork } = require('@intentic/browser/electron');
const runChecks = require('./checks.cjs');

const folder = process.env.FIXTURE_FOLDER;
app.setPath('userData', join(folder, 'profile'));
app.disableHardwareAcceleration();
configureElectronNetwork();

async function main() {
  await app.whenReady();
  const webPreferences = { partition: 'fixture', sandbox: true, contextIsolation: true, nodeIntegration: false };
  const { webContents: contents } = new BrowserWindow({ show: false, width: 1280, height: 900, webPreferences });
  await contents.loadURL('about:blank');
  const check = (name, body) => body().then(() => console.log(`ok: ${name}`));
  await runChecks({ contents, folder, check, zoomIn: () => contents.setZoomFactor(1.5) });
}

main().then(
  () => app.exit(0),
  (error) => {
    console.error(error);
    app.exit(1);
  },
);
