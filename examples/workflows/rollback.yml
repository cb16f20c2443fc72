name: Roll back
on:
  workflow_dispatch:
    inputs:
      revision:
        description: The revision to restore. Empty means the last good one before the current.

permissions: {}

jobs:
  rollback:
    runs-on: ubuntu-latest
    environment: production
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: rollback
          release: shop
          revision: ${{ inputs.revision }}
          kubeconfig: ${{ secrets.KUBECONFIG }}
          comment: false
