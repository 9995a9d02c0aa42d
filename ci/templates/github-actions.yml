# Copy to .github/workflows/ of your driver, and change the lines marked CHANGE.
name: clverdict
on: [push, pull_request]

jobs:
  shard:
    runs-on: [self-hosted] # CHANGE: a runner with your device
    strategy:
      fail-fast: false
      matrix:
        area: [svm, c11_atomics, synchronization, runtime]
        shard: [1, 2]
    env:
      CLVERDICT: /opt/clverdict # CHANGE: where the tarball of `cargo xtask dist` is unpacked
      AREA: ${{ matrix.area }}
      SHARD: ${{ matrix.shard }}/2
    steps:
      - uses: actions/checkout@v4
      # CHANGE: build and install your driver here, and name your device and your baseline below.
      - run: >-
          "$CLVERDICT/run-shard" "$AREA" "$SHARD" --device gpu0 --baseline ci/clverdict
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: clverdict-${{ matrix.area }}-${{ matrix.shard }}
          path: results/
