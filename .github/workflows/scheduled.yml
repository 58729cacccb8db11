# What takes too long for every change.
name: Scheduled
on:
  schedule:
    - cron: "17 2 * * 0"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  long:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-latest
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        target: [test-rocm6, test-oldest, test-slow, test-rocwmma, corpus]
    container:
      image: debian:13
      # Each ROCm is unpacked into a root of its own, which is entered with bubblewrap.
      options: --privileged
    env:
      DEBIAN_FRONTEND: noninteractive
    steps:
      - run: |
          apt-get update -qq
          apt-get install -y -qq bubblewrap ca-certificates git make python3-venv
      - uses: actions/checkout@v4
      # It has to lie outside /usr, which the root replaces.
      - if: matrix.target == 'test-oldest'
        run: |
          python3 -m venv /opt/uv && /opt/uv/bin/pip install --quiet uv
          /opt/uv/bin/uv python install 3.10
          echo "OLDEST_PYTHON=$(/opt/uv/bin/uv python find 3.10)" >> "$GITHUB_ENV"
      - run: make ${{ matrix.target }}
      - if: always() && matrix.target == 'corpus'
        uses: actions/upload-artifact@v4
        with:
          name: corpus
          path: |
            docs/compatibility/packages.md
            build/corpus/*/*/log
