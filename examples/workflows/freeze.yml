# No deploys from Friday 15:00 UTC to Monday 07:00 UTC.
# The freeze ends by itself. A scheduled resume would also end a hold that someone has set for an incident.
name: Weekend freeze
on:
  schedule:
    - cron: '0 15 * * 5'

permissions: {}

jobs:
  freeze:
    runs-on: ubuntu-latest
    # With production's kubeconfig and no required reviewers, or the freeze would wait for one.
    environment: production-holds
    steps:
      - uses: OWNER/kube-release@v1
        with:
          command: hold
          release: shop
          description: Weekend freeze
          hold-for: 2d16h
          kubeconfig: ${{ secrets.KUBECONFIG }}
