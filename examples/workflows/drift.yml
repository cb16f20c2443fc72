name: Drift
on:
  schedule:
    - cron: '17 3 * * *'
  workflow_dispatch:

permissions: {}

jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      # The run fails if anything was changed by hand. Its summary says what, and by which tool.
      - uses: OWNER/kube-release@v1
        with:
          command: drift
          release: shop
          # An account that can only read is enough.
          kubeconfig: ${{ secrets.READER_KUBECONFIG }}
