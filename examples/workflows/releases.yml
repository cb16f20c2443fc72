# Several releases in order: first the database, then all the services at once, then the storefront.
# Each release has a history of its own. When one fails, the jobs that need it do not start.
name: Deploy everything
on:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write # each release's comment on the merged pull request

jobs:
  database:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: database
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/database/

  services:
    needs: database
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false # one service's failure should not cancel another's deploy
      matrix:
        service: [cart, orders]
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: ${{ matrix.service }}
          kubeconfig: ${{ secrets.KUBECONFIG }}
          chart: charts/service
          values: |
            values/all.yaml
            values/${{ matrix.service }}.yaml?
          set-string: tag=${{ github.sha }}
          rollback-on-failure: true

  storefront:
    needs: services
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: storefront
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/web.yaml
          images: ghcr.io/acme/shop:${{ github.sha }}
          rollback-on-failure: true
