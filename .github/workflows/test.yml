name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          # The released commit is the baseline of the public interface.
          fetch-depth: 0
      - run: .ci/lint
      - run: .ci/semver

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --workspace --locked
      - run: cargo test --workspace --locked --no-fail-fast
      - if: ${{ !cancelled() }}
        run: python .ci/main_job.py target/debug/mem${{ runner.os == 'Windows' && '.exe' || '' }}
