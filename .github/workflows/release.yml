name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: The tag must name the version in deno.json
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"

  checks:
    needs: version
    uses: ./.github/workflows/ci.yml

  linux:
    needs: checks
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    # Debian has Chromium for both processors. The smoke test makes namespaces, which takes privilege.
    container:
      image: node:22-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: make binary archive
      - run: make smoke ARTIFACT="$(echo dist/release/*.tar.gz)"
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: ${{ matrix.os }}
          path: dist/release/*
          if-no-files-found: error

  macos:
    needs: checks
    strategy:
      matrix:
        # Each processor compiles its own Swift helper, and runs what it signed.
        os: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    environment: release
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Stage the app before any key is on the machine
        run: make app
      - name: Put the keys into a keychain of their own
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          NOTARY_KEY: ${{ secrets.APPLE_NOTARY_KEY }}
          NOTARY_KEY_ID: ${{ secrets.APPLE_NOTARY_KEY_ID }}
          NOTARY_ISSUER: ${{ secrets.APPLE_NOTARY_ISSUER }}
        run: packaging/keychain.sh "$RUNNER_TEMP/release.keychain-db" >> "$GITHUB_ENV"
      - run: make sign
      - run: make notarize
      - run: make archive
      - name: Try the signed binary, since Apple also notarizes one that cannot start
        run: make smoke ARTIFACT="$(echo dist/release/*.tar.gz)"
      - name: Build, sign and notarize Safari's host app, for both processors
        if: runner.arch == 'ARM64'
        run: make safari-app
      - name: Delete the keychain
        if: always() && env.NOTARY_KEYCHAIN != ''
        run: security delete-keychain "$NOTARY_KEYCHAIN"
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: ${{ matrix.os }}
          path: dist/release/*
          if-no-files-found: error

  publish:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          path: dist/release
          merge-multiple: true
      - name: Write the bundle, the registry's entry, the checksums, the formula and the cask
        run: |
          make mcpb tap REPOSITORY="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" ARCHIVES="$(echo dist/release/*.tar.gz)"
          for file in dist/release/*.rb; do ruby -c "$file"; done
      - uses: actions/attest-build-provenance@a2bbfa25375fe432b6a289bc6b6cd05ecd0c4c32 # v4.1.0
        with:
          subject-checksums: dist/release/SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/release/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  # After the release, because the registry checks that the bundle can be downloaded.
  registry:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      id-token: write
    steps:
      - name: Fetch the entry, and the newest publisher, since the registry refuses old ones
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern server.json
          gh release download --repo modelcontextprotocol/registry --pattern mcp-publisher_linux_amd64.tar.gz
          tar -xzf mcp-publisher_linux_amd64.tar.gz mcp-publisher
      - run: ./mcp-publisher validate server.json
      - run: ./mcp-publisher login github-oidc
      - run: ./mcp-publisher publish server.json

  tap:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    environment: release
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          repository: ${{ github.repository_owner }}/homebrew-noracu
          token: ${{ secrets.TAP_TOKEN }}
      - name: Commit the released formula and cask
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release download "$GITHUB_REF_NAME" --clobber --pattern noracu.rb --dir Formula
          gh release download "$GITHUB_REF_NAME" --clobber --pattern noracu-safari.rb --dir Casks
          git add Formula Casks
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Update noracu to $GITHUB_REF_NAME"
          git push
