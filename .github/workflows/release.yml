name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  installers:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          # The installers ship this Node.
          node-version: 22
      - name: Build the installers
        run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - name: Fetch Electron for the test
        run: node node_modules/electron/install.js
      - name: Open the real window, from the source and as packaged
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npm test -- test/window/electron.test.ts
        env:
          REQUIRE_ELECTRON: '1'
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/installers/*.AppImage
            dist/installers/*.tar.gz
            dist/installers/*.dmg
            dist/installers/*.exe
            dist/installers/*.zip

  checks:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run
        env:
          FULL_INSTALL: '1'

  draft:
    if: github.ref_type == 'tag'
    needs: [installers, checks]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach them to a draft release
        run: |
          sha256sum -- * > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --title "$GITHUB_REF_NAME" --notes '' -- *
        env:
          GH_TOKEN: ${{ github.token }}
