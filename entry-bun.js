// The main entry of the packed package under Bun. It makes `bun build --compile` fail when the addon of the target is
// not installed, where it would write a binary that fails on its user's machine.

// Only a compiling Bun knows the platform, and so can work out this name and look for it.
// oxlint-disable-next-line no-unused-vars -- it is there to be read by the bundler
function installTheAddonOfTheTarget() {
  require(`@intentic/browser-${process.platform}-${process.arch}${process.platform === 'linux' ? '-gnu' : ''}`);
}

module.exports = require('./entry.js');
