# Publishes the npm package that a release has built, to npm's default registry.
name: Publish to npm

on:
  workflow_run:
    workflows: [Release]
    types: [completed]

permissions:
  actions: read

jobs:
  publish:
    # Release also runs for pull requests, and for tags such as v1.0.0-rc.1.
    if: >-
      github.event.workflow_run.conclusion == 'success' &&
      github.event.workflow_run.event == 'push' &&
      !contains(github.event.workflow_run.head_branch, '-')
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: artifacts-build-global
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          npm publish --access public ./mem-cli-npm-package.tar.gz
