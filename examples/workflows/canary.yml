name: Canary
on:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write # the comment on the merged pull request
  deployments: write

# A second push waits, as its deploy would clear the rollout that is paused here.
concurrency: production

jobs:
  canary:
    runs-on: ubuntu-latest
    outputs:
      status: ${{ steps.canary.outputs.status }}
      revision: ${{ steps.canary.outputs.revision }}
    steps:
      - uses: actions/checkout@v5
      - id: canary
        uses: OWNER/kube-release@v1
        with:
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/
          images: ghcr.io/acme/shop:${{ github.sha }}
          checks: Service/web:80/
          strategy: canary
          steps: |
            10% ${{ vars.CANARY_STEP || '2m' }}
            pause
            50% ${{ vars.CANARY_STEP || '2m' }}
          timeout: 15m
          environment: production

  promote:
    needs: canary
    # A first install, or a deploy that changes no Deployment, ends without a pause.
    if: needs.canary.outputs.status == 'paused'
    # Give this environment required reviewers. They read how the canary did in the first job's summary.
    environment: production-approval
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: promote
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          revision: ${{ needs.canary.outputs.revision }}
          timeout: 15m
          environment: production

  abort:
    needs: [canary, promote]
    # A rejection fails the promote job.
    if: always() && needs.canary.outputs.status == 'paused' && needs.promote.result != 'success'
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: abort
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          environment: production
