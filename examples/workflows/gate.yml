# For a repository like examples/team. The context of each kubeconfig names the namespace.
name: Production
on:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      hotfix:
        description: Deploy even if production is held
        type: boolean

permissions:
  contents: read
  pull-requests: read # to list what ships

env:
  IMAGES: |
    registry.example.com/shop/web:${{ github.sha }}
    registry.example.com/shop/api:${{ github.sha }}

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
          # An account that cannot change anything. It can read Secrets, so guard it as you would them.
          kubeconfig: ${{ secrets.READER_KUBECONFIG }}
          manifests: k8s/overlays/production
          images: ${{ env.IMAGES }}
          environment: production # names the plan; a dry run records no Deployment
          comment: false

  deploy:
    needs: plan
    # Give this environment required reviewers, and the secrets below. They read the plan in the first job's summary.
    environment: production
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          expect-plan: ${{ needs.plan.outputs.digest }}
          ignore-hold: ${{ inputs.hotfix }}
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/overlays/production
          images: ${{ env.IMAGES }}
          secrets: |
            DB_PASSWORD=${{ secrets.DB_PASSWORD }}
            PAYMENTS_KEY=${{ secrets.PAYMENTS_KEY }}
          rollback-on-failure: true
          comment: false
