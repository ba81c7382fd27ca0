name: macOS

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  selftest:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, macos-26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Compile the Swift helper and stage the app
        run: make app
      - name: Drive a browser
        run: make demo
      - name: Ask both workers for their status
        # Needs no permission, so it tells a broken worker from a missing grant.
        shell: bash
        run: |
          request='{"id":1,"op":"status","args":{}}'
          echo "$request" | build/app/assets/noracu-helper | tee helper.json
          echo "$request" | osascript -l JavaScript build/app/assets/noracu-engine.js | tee engine.json
          grep -q '"lineage"' helper.json
          grep -q '"trusted"' engine.json
      - name: Try each primitive on TextEdit and Finder
        run: build/bin/noracu selftest
        env:
          NORACU_USER_IDLE_S: "0"
