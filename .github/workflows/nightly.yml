name: Nightly
on:
  schedule:
    - cron: 17 3 * * *
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: ['test:kills', 'test:faults', 'test:walk', 'test:helm']
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      # The test cluster runs a kubelet, which needs root.
      - run: sudo --preserve-env=KUBE_RELEASE_CACHE env "PATH=$PATH" npm run "$SCRIPT"
        env:
          SCRIPT: ${{ matrix.script }}
