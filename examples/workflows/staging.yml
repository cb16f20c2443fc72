# For a repository like examples/team. The kubeconfig's context names the namespace.
name: Staging
on:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write # the comment on the merged pull request
  deployments: write

jobs:
  staging:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: shop
          kubeconfig: ${{ secrets.STAGING_KUBECONFIG }}
          manifests: k8s/overlays/staging
          images: |
            registry.example.com/shop/web:${{ github.sha }}
            registry.example.com/shop/api:${{ github.sha }}
          secrets: |
            DB_PASSWORD=${{ secrets.STAGING_DB_PASSWORD }}
            PAYMENTS_KEY=${{ secrets.STAGING_PAYMENTS_KEY }}
          rollback-on-failure: true
          environment: staging
