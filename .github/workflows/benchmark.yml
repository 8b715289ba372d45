name: Benchmark

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: '17 3 * * 0'
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: Tests, and images and counters against the gate
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: ci/test
      - run: ci/gate

  compare:
    name: Compare the pull request with its base
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # This is the merge of the pull request, whose first parent is the base.
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: ci/compare-commits HEAD^ quick --budget 240 --out results/runs/comparison
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: comparison
          path: results/runs/comparison/

  quick:
    name: Measure the quick set
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: ci/bench quick --out results/runs/shard-1
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-1
          path: results/runs/

  full:
    name: Measure shard ${{ matrix.shard }} of the full set
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: ci/bench full --budget 600 --shard "$SHARD/$SHARDS" --out "results/runs/shard-$SHARD"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: results/runs/

  # The only job that may push. It has no concurrency group, which would drop waiting runs:
  # ci/publish loses nothing in a race.
  publish:
    name: Merge and publish
    if: >-
      !cancelled() && github.ref == 'refs/heads/main' &&
      (needs.quick.result == 'success' || needs.full.result == 'success')
    needs: [quick, full]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: results/runs/
      - run: ci/setup bench && ci/build build -DPORTALBENCH_TESTS=OFF portalbench
      - run: build/portalbench merge results/runs/shard-* --out results/runs/merged
      - run: ci/publish results/runs/merged
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: results
          path: results/runs/merged/

  # A push with the job's token starts no Pages build, so the branch is deployed here. The group may
  # drop a waiting job: the next one deploys the branch's tip, which holds every run.
  deploy:
    name: Deploy the results branch to GitHub Pages
    if: ${{ !cancelled() && needs.publish.result == 'success' }}
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    concurrency: pages
    permissions:
      contents: read
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          ref: results
          path: site
          persist-credentials: false
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
