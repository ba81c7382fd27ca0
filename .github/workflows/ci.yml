name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # The tests are written for Debian's Chromium, WebKit and jsc. Without an init, ended processes stay listed.
    container:
      image: node:22-bookworm
      options: --init
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: make test

  # As a newcomer: no root, cold caches, and the runner's own Chrome with its sandbox on.
  demo:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: make demo
      - run: build/bin/noracu doctor

  artifacts:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Allow the namespaces that close the network
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Get actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
      - run: make artifacts
      - name: Compile with the real runtime, and try the binary
        run: make binary archive && make smoke ARTIFACT="$(echo dist/release/*.tar.gz)"
