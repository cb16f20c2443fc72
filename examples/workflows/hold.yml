name: On call
on:
  workflow_dispatch:
    inputs:
      command:
        description: See what is serving, stop all deploys, or allow them again
        type: choice
        options: [status, hold, resume]
      description:
        description: For a hold, why

permissions: {}

jobs:
  on-call:
    runs-on: ubuntu-latest
    # With production's kubeconfig and no required reviewers, or a hold would wait for one.
    environment: production-holds
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: ${{ inputs.command }}
          release: shop
          description: ${{ inputs.description }}
          kubeconfig: ${{ secrets.KUBECONFIG }}
