// The main entry: dist, or what to do after an install from git that did not build it.

// Without these names, Node would refuse an `import` of them before the error below could be thrown.
// oxlint-disable-next-line no-unused-expressions, no-constant-binary-expression -- Node reads this and nothing runs it
0 &&
  (module.exports = {
    browser,
    browserCandidates,
    BrowserError,
    BrowserTimeoutError,
    CONSOLE_CAP,
    consoleEntryOf,
    ensureBrowser,
    frameStats,
    MAX_ELEMENTS,
    ownEndpoint,
    pickBrowser,
    profileDir,
    refIndex,
    rememberPage,
    renderChanges,
    renderPage,
    SNAPSHOT_SCRIPT,
    STALL_MS,
    toPageState,
  });

try {
  module.exports = require('./dist/index.js');
} catch (cause) {
  if (!cause.message.includes('./dist/index.js')) throw cause;
  const hint =
    'Install it with npm and with scripts allowed, which needs Rust, or install the tarballs that `npm run pack:local -- DIR` writes in a checkout.';
  throw Object.assign(
    new Error(`@intentic/browser has not been built: \`--ignore-scripts\` and \`bun add\` skip that step. ${hint}`),
    { code: 'ADDON_MISSING', hint },
  );
}
