name: Long checks

on:
  schedule:
  - cron: "17 2 * * 6"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # Each check has a runner to itself, since the faults and the soaks measure time and memory.
  check:
    name: ${{ matrix.check }}
    strategy:
      fail-fast: false
      matrix:
        check:
        - simulate 100000
        - faults
        - soak
        - soak --protocol http/1.1
        - fuzz --seconds 600
        - coverage
        - guides -m slow
        - node
        - oldest
        - kine
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    container:
      image: debian:12
      # ci.yaml has the reasons for these.
      options: --privileged --shm-size=4g --init
      volumes:
      - /usr/share/miniconda:/usr/share/miniconda
    steps:
    - run: apt-get update && apt-get install -y git ca-certificates
    - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
      with:
        persist-credentials: false
        fetch-depth: 0 # node builds release 0.1, to upgrade from it
    - run: git config --global safe.directory '*'
    - run: echo /usr/share/miniconda/condabin >>"$GITHUB_PATH"
    - name: Install Go, since that of Debian 12 is too old
      if: matrix.check == 'kine'
      run: |
        conda create -y -p /opt/go --override-channels -c conda-forge go-nocgo
        echo /opt/go/bin >>"$GITHUB_PATH"
        echo CGO_ENABLED=1 >>"$GITHUB_ENV"
    - run: hack/test ${{ matrix.check }}
