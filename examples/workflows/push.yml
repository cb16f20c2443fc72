name: Deploy
on:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write # the comment on the merged pull request
  deployments: write

jobs:
  deploy:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/
          images: ghcr.io/acme/shop:${{ github.sha }}
          rollback-on-failure: true
          environment: staging
