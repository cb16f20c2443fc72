# The whole life of a preview. The label `preview` starts it, each push updates it, a day without one puts it to sleep,
# and it goes with the label, with the pull request, or after two weeks.
name: Preview
on:
  pull_request:
    types: [opened, synchronize, reopened, closed, labeled, unlabeled]
  # Skipped there, so that this job can be a required check.
  merge_group:
  schedule:
    - cron: '17 3 * * *'

permissions:
  contents: read
  pull-requests: write
  deployments: write

jobs:
  preview:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: shop
          preview: true
          preview-label: preview
          kubeconfig: ${{ secrets.PREVIEW_KUBECONFIG }}
          # Staging's own manifests, as a small copy with hosts such as shop-pr-7.preview.example.com.
          manifests: k8s/overlays/staging
          preview-adapt: true
          preview-domain: preview.example.com
          copy: Secret/shop-staging/regcred
          images: ghcr.io/acme/shop:${{ github.event.pull_request.head.sha || github.sha }}
          environment: preview

  # Also removes what no event did: GitHub sends none when a pull request with merge conflicts is closed.
  sweep:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: sweep
          kubeconfig: ${{ secrets.PREVIEW_KUBECONFIG }}
          preview-label: preview
          preview-sleep: 1d
          preview-ttl: 14d
