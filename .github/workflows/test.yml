name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # npm ci installs the newer Node that Pi needs. The tests run pi-permit on this one, the oldest supported line.
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm

      # The tests skip whatever needs a missing program, so install them all.
      - name: Install the programs that the tests use (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap fd-find iproute2 procps ripgrep tmux zsh

      # Ubuntu 24.04 restricts unprivileged user namespaces through AppArmor, and bubblewrap needs them.
      # The second command fails the job if bubblewrap cannot start, so that the sandbox tests are not skipped unnoticed.
      - name: Let bubblewrap create user namespaces (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          bwrap --ro-bind / / --dev /dev --proc /proc --unshare-all true

      # The sandbox is for Linux only, so its tests are skipped here.
      - name: Install the programs that the tests use (macOS)
        if: runner.os == 'macOS'
        run: brew install ripgrep tmux

      - run: npm ci
      - run: npm test
