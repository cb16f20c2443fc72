name: Move the major tag
on:
  release:
    types: [released]

permissions:
  contents: write

jobs:
  tag:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - name: Point vN at the newest vN.x.y
        env:
          TAG: ${{ github.event.release.tag_name }}
        run: |
          [[ $TAG =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]] || { echo "$TAG is not vX.Y.Z"; exit 1; }
          major=${TAG%%.*}
          newest=$(git tag --list "$major.*" --sort=-version:refname | grep -v -- - | head -n 1)
          git tag --force "$major" "$newest^{commit}"
          git push --force origin "refs/tags/$major"
