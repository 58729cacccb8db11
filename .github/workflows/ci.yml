name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        debian: ["12", "13"]
    container:
      image: debian:${{ matrix.debian }}
      # ROCm 7 is unpacked into a root of its own, which is entered with bubblewrap.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
