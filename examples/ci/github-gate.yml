# The gate in four shards. Copy this to .github/workflows/ in your repository.
name: gate

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # The Go module and the package of the program that plays your goldens. As it
  # stands, that is lsd itself, from a copy or a submodule at third_party/lsd.
  # With systems of your own it is your program: "." and "./cmd/game", say.
  MODULE: third_party/lsd
  PACKAGE: ./cmd/lsd

jobs:
  shard:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false # every shard explains its own failures
      matrix:
        shard: [1, 2, 3, 4] # count from 1, and leave none out
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # so that the base of a pull request is there for --against
          submodules: true
          lfs: true
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: ${{ env.MODULE }}/go.mod
          cache-dependency-path: ${{ env.MODULE }}/go.sum
      - name: Build
        run: go build -C "$MODULE" -o "$RUNNER_TEMP/lsd" "$PACKAGE"
      - name: Replay the goldens
        env:
          LSD_SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          LSD_UPDATE: "0" # whatever a .lsd.yaml says
          # If a change of code fails a golden, the gate builds this commit to
          # show every old value. It is empty outside a pull request.
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          "$RUNNER_TEMP/lsd" gate --junit reports/gate.xml --report reports/gate.html ${BASE:+--against "git:$BASE"}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate-${{ matrix.shard }}
          path: reports/

  # The one check to require before a merge, however many shards there are.
  gate:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - env:
          RESULT: ${{ needs.shard.result }}
        run: test "$RESULT" = success
