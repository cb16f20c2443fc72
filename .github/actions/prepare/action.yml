name: Prepare the cluster tests
description: Node, the npm packages, and the tools that scripts/with-tools fetches, from the cache where they are in it
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 24
        cache: npm
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    - uses: actions/cache@v4
      with:
        path: ~/.cache/kube-release
        # Some of the tools are this Ubuntu's own packages.
        key: tools-ubuntu-24.04-${{ runner.arch }}-${{ hashFiles('scripts/with-tools') }}
    - shell: bash
      run: |
        npm ci --no-audit --no-fund
        cache=$HOME/.cache/kube-release
        echo "KUBE_RELEASE_CACHE=$cache" >>"$GITHUB_ENV"
        sudo env "PATH=$PATH" "KUBE_RELEASE_CACHE=$cache" scripts/with-tools cluster true
        # The runner's own user saves the cache.
        sudo chown -R "$USER" "$cache"
