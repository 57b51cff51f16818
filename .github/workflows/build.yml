name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: "0"
  RUSTUP_TOOLCHAIN: "1.95.0"
  CLAP_VALIDATOR_COMMIT: 152b9823e992d782c5c1fd33bca0295478b919aa # Release 0.4.1

jobs:
  build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old release, so that the archive runs on every newer C library.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: macos, runner: macos-latest }
          - { system: windows, runner: windows-latest }
    steps:
      - uses: actions/checkout@v4
      - name: Install Rust
        run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - name: Test
        run: cargo test --workspace --locked
      - name: Make the archive, and play it
        run: cargo xtask dist
      # Before validation, so that an archive that fails it can be looked at.
      - uses: actions/upload-artifact@v4
        with:
          name: batterhead-${{ matrix.system }}
          path: target/dist/batterhead-*
          if-no-files-found: error
      - name: Install clap-validator
        run: >-
          cargo install --locked --git https://github.com/free-audio/clap-validator
          --rev ${{ env.CLAP_VALIDATOR_COMMIT }} clap-validator
      - name: Validate the CLAP
        run: clap-validator validate target/bundled/Batterhead.clap
