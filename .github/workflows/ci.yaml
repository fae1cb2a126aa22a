name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      # bubblewrap creates namespaces and mounts /proc, which Docker forbids by default. etcd keeps
      # its data in /dev/shm, and --init reaps the orphans of the tests that kill a process.
      options: --privileged --shm-size=4g --init
      # The runner's conda, through which hack/test gets actionlint, Helm and the control plane.
      volumes:
      - /usr/share/miniconda:/usr/share/miniconda
    steps:
    - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
      with:
        persist-credentials: false
    - run: echo /usr/share/miniconda/condabin >>"$GITHUB_PATH"
    - run: hack/test

  stage:
    name: ${{ matrix.stage }}
    strategy:
      fail-fast: false
      matrix:
        stage: [slow, guides, static, release, oldest, kstatus, node]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: debian:12
      # As for the job above. --privileged also gives node its network namespaces and /dev/net/tun.
      options: --privileged --shm-size=4g --init
      volumes:
      - /usr/share/miniconda:/usr/share/miniconda
    steps:
    - run: apt-get update && apt-get install -y git ca-certificates # or the checkout has no history
    - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
      with:
        persist-credentials: false
        fetch-depth: 0 # guides and node build release 0.1, to upgrade from it
    - run: git config --global safe.directory '*'
    - run: echo /usr/share/miniconda/condabin >>"$GITHUB_PATH"
    - name: Install Go, since that of Debian 12 is too old
      if: matrix.stage == 'kstatus'
      run: |
        conda create -y -p /opt/go --override-channels -c conda-forge go-nocgo
        echo /opt/go/bin >>"$GITHUB_PATH"
    - run: hack/test ${{ matrix.stage }}

  portable:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: debian:12
      options: --shm-size=4g --init
    steps:
    - run: apt-get update && apt-get install -y git ca-certificates # or the checkout has no history
    - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
      with:
        persist-credentials: false
    - run: git config --global safe.directory '*' && hack/test clang aarch64 clone

  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
    - uses: actions/checkout@08c6903cd8c0fde910a37f88322edcfb5dd907a8 # v5.0.0
      with:
        persist-credentials: false
    - name: Install kind
      run: |
        GOBIN=$RUNNER_TEMP/bin go install sigs.k8s.io/kind@v0.31.0
        echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
    - name: Build the Dockerfile, and run what it gives
      run: |
        docker build --tag coracle:dockerfile .
        docker run --rm --read-only --network=none coracle:dockerfile version
    - name: Build the archive, which needs Debian and not the runner's Ubuntu
      run: |
        docker build --target build --tag coracle:builder .
        docker run --rm --volume "$RUNNER_TEMP/image:/image" coracle:builder \
          /src/hack/image --output /image/coracle.tar
    - run: hack/kind --image "$RUNNER_TEMP/image/coracle.tar"
