name: Staging, then production
on:
  push:
    branches: [main]

permissions:
  contents: read
  deployments: write

jobs:
  staging:
    runs-on: ubuntu-latest
    outputs:
      status: ${{ steps.deploy.outputs.status }}
      commit: ${{ steps.deploy.outputs.commit }}
      images: ${{ steps.deploy.outputs.images }}
    steps:
      - uses: actions/checkout@v5
      - id: deploy
        uses: OWNER/kube-release@v1
        with:
          release: shop
          kubeconfig: ${{ secrets.STAGING_KUBECONFIG }}
          manifests: k8s/
          images: ${{ vars.IMAGE_REPOSITORY }}:${{ github.sha }}
          rollback-on-failure: true
          environment: staging
          comment: false

  production:
    needs: staging
    # A run that gave way to a newer one has deployed nothing.
    if: needs.staging.outputs.status != 'skipped'
    # Give this environment required reviewers. The job waits here until one approves.
    environment: production
    runs-on: ubuntu-latest
    steps:
      # GitHub drops a job's output that holds the value of any secret, such as a registry's name.
      - if: needs.staging.outputs.images == ''
        run: |
          echo "::error::Staging's images did not arrive. Keep the registry's name in a variable, not in a secret."
          exit 1
      # The same run, so the same commit as in staging, however far main has moved since.
      - uses: actions/checkout@v5
      - uses: OWNER/kube-release@v1
        with:
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          manifests: k8s/
          commit: ${{ needs.staging.outputs.commit }}
          # The digests that staging's pods run, even if a tag has been pushed again since.
          images: ${{ needs.staging.outputs.images }}
          rollback-on-failure: true
          comment: false
