name: Preview
on:
  pull_request:
    types: [opened, synchronize, reopened, closed]
  schedule:
    - cron: '17 3 * * *'

permissions:
  contents: read
  pull-requests: write
  deployments: write

jobs:
  preview:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: shop
          preview: true
          kubeconfig: ${{ secrets.PREVIEW_KUBECONFIG }}
          manifests: k8s/
          images: ghcr.io/acme/shop:${{ github.event.pull_request.head.sha }}
          environment: preview

  # GitHub sends no event when a pull request with merge conflicts is closed.
  sweep:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: sweep
          kubeconfig: ${{ secrets.PREVIEW_KUBECONFIG }}
          preview-ttl: 14d
