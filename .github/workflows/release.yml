name: release

on:
  push:
    tags: [agentext/v*, githubsearch/v*, githubtoolkit/v*, prgate/v*, secrets/v*]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # plugins require shared at a commit of this history
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.work
          cache: false
      - name: Build
        run: scripts/release "${TAG%/*}" "${TAG#*/}"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          prerelease=false
          if [[ ${TAG#*/} == *-* ]]; then prerelease=true; fi
          gh release create "$TAG" --repo "$GITHUB_REPOSITORY" --verify-tag --title "${TAG/\// }" \
            --prerelease="$prerelease" --notes-file "dist/$TAG/NOTES.md" "dist/$TAG"/*-* "dist/$TAG/SHA256SUMS"
