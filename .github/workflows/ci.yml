name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  MACOSX_DEPLOYMENT_TARGET: '11.0'

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 20, package-manager-cache: false }
      - run: .ci/run
      - run: npm run test:install

  build:
    name: build ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, glibc: '.2.17' }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04, target: aarch64-unknown-linux-gnu, glibc: '.2.17' }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22, package-manager-cache: false }
      - run: rustup target add ${{ matrix.target }}
      - if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install ziglang==0.17.1 cargo-zigbuild==0.24.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - run: npm ci --ignore-scripts
      - run: npm run build -- --target ${{ matrix.target }}${{ matrix.glibc }} ${{ runner.os == 'Linux' && '--zig' || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: intentic-browser.node
          if-no-files-found: error

  # The downloaded addon is newer than the checkout, so set-up keeps it: what is tested is what is published.
  test:
    name: test ${{ matrix.platform }}
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64, runner: windows-2025 }
          - { platform: win32-arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: latest, package-manager-cache: false }
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.platform }}
      - run: npm test
      - run: npm run lint

  test-linux:
    name: test linux-${{ matrix.cpu.name }}-${{ matrix.libc.name }}
    needs: build
    strategy:
      fail-fast: false
      matrix:
        cpu:
          - { name: x64, runner: ubuntu-24.04 }
          - { name: arm64, runner: ubuntu-24.04-arm }
        libc:
          - { name: gnu, image: 'node:22-bookworm', install: 'apt-get update && apt-get install -y --no-install-recommends chromium chromium-driver xvfb xauth' }
          - { name: musl, image: 'node:22-alpine', install: 'apk add chromium chromium-chromedriver xvfb xvfb-run font-dejavu' }
    runs-on: ${{ matrix.cpu.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: linux-${{ matrix.cpu.name }}-${{ matrix.libc.name }}
      - run: docker run --rm --init --shm-size 2g -v "$PWD:/src" -w /src ${{ matrix.libc.image }} sh -c '${{ matrix.libc.install }} && npm test -- --js'

  electron:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 22, package-manager-cache: false }
      - uses: actions/download-artifact@v5
        with: { name: linux-x64-gnu }
      # Ubuntu denies an unknown program the user namespaces that Electron's sandbox needs.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci && npm run build -- --js
      - run: xvfb-run --auto-servernum npm run test:electron
      - run: xvfb-run --auto-servernum npm run test:electron:packaged

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, test, test-linux, electron]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    # Trusted publishing: npm 11.5.1 and later, as in Node 24, trade this run's identity for the right to publish.
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - name: The tag is the version in package.json
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - uses: actions/download-artifact@v5
        with: { path: artifacts/addons }
      - run: node scripts/pack.mjs --release artifacts/addons artifacts/tarballs > artifacts/order.txt
      - name: Publish the platform packages, then the one that depends on them
        run: xargs -n 1 npm publish --access public < artifacts/order.txt
