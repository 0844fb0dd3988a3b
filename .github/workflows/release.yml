# For a version tag: runs the platform trials, builds the Windows archive, and attaches it to a draft release.
# This workflow is linted by `.ci/run lint`, but has not run.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  platforms:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/platforms

  windows:
    needs: platforms
    runs-on: windows-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      # The program then needs no Visual C++ runtime.
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - name: Keep the repository's line endings
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the archive
        run: python scripts/release
      - name: Check that it starts, and is the tag's version
        run: |
          python -m zipfile --extract target/dist/*.zip unpacked
          cd unpacked/samplescope-*
          [[ $(./samplescope.exe --version) == "samplescope ${GITHUB_REF_NAME#v}" ]]
      - name: Attach it to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" target/dist/*.zip --clobber
