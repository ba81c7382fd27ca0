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
    timeout-minutes: 30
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
      - name: Try each primitive on real apps
        shell: bash
        run: build/bin/noracu selftest 2>&1 | tee selftest.log
        env:
          NORACU_USER_IDLE_S: "0"
          NORACU_LOG: ${{ github.workspace }}/noracu.log
      - name: Use the compiled binary's browser as a newcomer would
        if: ${{ !cancelled() }}
        shell: bash
        run: |
          make binary
          make smoke ARTIFACT=dist/noracu 2>&1 | tee smoke.log
      - name: Keep the logs
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: logs-${{ matrix.os }}
          path: "*.log"
