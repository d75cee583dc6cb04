name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - name: Install sqlite3, which writes the tests' databases
        if: runner.os == 'Windows'
        run: choco install sqlite --yes --no-progress
      - run: npm ci
      # Where there is a display, npm test downloads desktop VS Code and runs the editor tests in it.
      - run: xvfb-run --auto-servernum npm test
        if: runner.os == 'Linux'
      - run: npm test
        if: runner.os != 'Linux'
