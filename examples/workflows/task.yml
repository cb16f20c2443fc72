name: One-off task
on:
  workflow_dispatch:
    inputs:
      task:
        description: The task to run, such as reindex.
        required: true

permissions: {}

jobs:
  task:
    runs-on: ubuntu-latest
    environment: production
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: run
          release: shop
          kubeconfig: ${{ secrets.KUBECONFIG }}
          from: Deployment/web
          # One argument a line. No shell reads them, so what is typed above stays an argument.
          args: |
            /app/manage
            ${{ inputs.task }}
          timeout: 30m
