name: Roll back
on:
  workflow_dispatch:
    inputs:
      revision:
        description: The revision to restore. Empty means the last good one before the current.
      hold:
        description: Why no deploy may follow until someone resumes. Empty holds nothing.

permissions:
  contents: read
  pull-requests: read # to list what is taken back

jobs:
  rollback:
    runs-on: ubuntu-latest
    environment: production
    steps:
      # First, so that no deploy comes in between. A hold does not stop a rollback.
      - if: inputs.hold != ''
        uses: OWNER/kube-release@v1
        with:
          command: hold
          release: shop
          description: ${{ inputs.hold }}
          kubeconfig: ${{ secrets.KUBECONFIG }}
      - uses: OWNER/kube-release@v1
        with:
          command: rollback
          release: shop
          revision: ${{ inputs.revision }}
          kubeconfig: ${{ secrets.KUBECONFIG }}
          comment: false
