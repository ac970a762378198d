name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  emulator:
    runs-on: ubuntu-latest
    container: rust:1.100-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  # Runs where the repository variable GPU_RUNNERS lists runner labels, such as ["nvidia", "amd"].
  # A runner needs Debian 12, rustup, sudo and the GPU's driver. Pull requests never reach it.
  gpu:
    if: github.event_name == 'push' && vars.GPU_RUNNERS != ''
    strategy:
      fail-fast: false
      matrix:
        gpu: ${{ fromJSON(vars.GPU_RUNNERS) }}
    runs-on: [self-hosted, "${{ matrix.gpu }}"]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/setup
      - name: Fail if the runner has no GPU
        run: cargo run --locked -- run --gpu examples/dot_product.c
      - run: scripts/test
