name: Production
on:
  push:
    tags: ['v*']

permissions:
  contents: read

env:
  IMAGE: ghcr.io/acme/shop:${{ github.sha }}

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      digest: ${{ steps.plan.outputs.plan-digest }}
    steps:
      - uses: actions/checkout@v5
      - id: plan
        uses: OWNER/kube-release@v1
        with:
          dry-run: true
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/
          images: ${{ env.IMAGE }}
          comment: false

  deploy:
    needs: plan
    # Give this environment required reviewers. They read the plan in the first job's summary.
    environment: production
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          expect-plan: ${{ needs.plan.outputs.digest }}
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/
          images: ${{ env.IMAGE }}
          rollback-on-failure: true
          comment: false
