// Gets a browser for a checkout that has none. Only set-up calls this; the library never installs anything.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDER = fileURLToPath(new URL('../.browser', import.meta.url));
// Written last, so that an interrupted download is never taken for a browser.
const RECEIPT = join(FOLDER, 'executable.txt');
const DEBIAN_CHROMIUM = '/usr/bin/chromium';
const NAMESPACE_RULE = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const TIME_LIMIT_MS = 15 * 60_000;

/** Installs a browser, or finds the one it downloaded earlier, and resolves to the path of its executable. */
export async function getBrowser() {
  const executable = (obstacle() ? undefined : downloaded()) ?? fromApt() ?? fromChromeForTesting();
  if (executable) return executable;
  console.error(`Could not get a browser. Run this, or set INTENTIC_BROWSER_PATH to one, then try again:`);
  console.error(`  ${installCommand()}`);
  throw new Error('No Chromium-family browser is installed.');
}

function downloaded() {
  if (!existsSync(RECEIPT)) return undefined;
  const executable = join(FOLDER, readFileSync(RECEIPT, 'utf8'));
  return existsSync(executable) ? executable : undefined;
}

function fromApt() {
  if (!isDebian() || process.getuid() !== 0) return undefined;
  console.error("No browser was found. Installing Debian's chromium with apt-get.");
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const apt = (...args) => spawnSync('apt-get', args, { env, stdio: ['ignore', 2, 2], timeout: TIME_LIMIT_MS });
  // One unreachable source fails the update, yet the install may still work.
  apt('update', '-qq');
  const { status } = apt(
    'install',
    '-y',
    '-qq',
    '--no-remove',
    '--no-install-recommends',
    'chromium',
    'chromium-sandbox',
  );
  return status === 0 && existsSync(DEBIAN_CHROMIUM) ? DEBIAN_CHROMIUM : undefined;
}

/** Why Chrome for Testing would not run here, if it would not. */
function obstacle() {
  if (process.platform !== 'linux') return undefined;
  if (process.arch !== 'x64') return `its installer has no build for Linux on ${process.arch}`;
  // Ubuntu 23.10 and later give user namespaces only to programs that have an AppArmor profile. Root has no sandbox.
  const restricted = existsSync(NAMESPACE_RULE) && readFileSync(NAMESPACE_RULE, 'utf8').trim() === '1';
  return restricted && process.getuid() !== 0 ? 'AppArmor would keep it from starting its sandbox' : undefined;
}

function fromChromeForTesting() {
  if (obstacle()) return void console.error(`No browser was found, and Chrome for Testing will not do: ${obstacle()}.`);
  console.error(`No browser was found. Downloading Chrome for Testing into ${FOLDER}.`);
  mkdirSync(FOLDER, { recursive: true });
  // Windows runs npx only through a shell. The tool installs into the working folder, so no path has to be quoted.
  const { status, stdout } = spawnSync('npx --yes @puppeteer/browsers@2 install chrome@stable', {
    shell: true,
    cwd: FOLDER,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 2],
    timeout: TIME_LIMIT_MS,
  });
  const executable = status === 0 ? /^chrome@\S+ (.+)$/m.exec(stdout)?.[1] : undefined;
  if (!executable) return undefined;
  writeFileSync(RECEIPT, relative(FOLDER, executable));
  return downloaded();
}

// Ubuntu does not count: its chromium package only installs a snap.
function isDebian() {
  return existsSync('/etc/os-release') && /^ID="?debian"?$/m.test(readFileSync('/etc/os-release', 'utf8'));
}

function installCommand() {
  if (process.platform === 'darwin') return 'brew install --cask google-chrome';
  if (process.platform === 'win32') return 'winget install Google.Chrome';
  if (isDebian()) return 'sudo apt-get update && sudo apt-get install chromium';
  if (existsSync('/usr/bin/dnf')) return 'sudo dnf install chromium';
  if (existsSync('/usr/bin/pacman')) return 'sudo pacman -S chromium';
  if (existsSync('/sbin/apk')) return 'sudo apk add chromium';
  return 'sudo snap install chromium';
}
