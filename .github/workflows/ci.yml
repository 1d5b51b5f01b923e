name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      # The runner is Ubuntu and the tests use Debian 12's packages. Their kubelet needs privileges and real cgroups.
      - name: Run .ci/run as root on Debian 12
        run: |
          docker run --rm --init --privileged --cgroupns=host \
            --volume "$RUNNER_TEMP/bin/micromamba:/usr/local/bin/micromamba:ro" \
            --volume "$GITHUB_WORKSPACE:/checkout:ro" \
            node:20-bookworm sh -c 'cp -R /checkout /src && exec /src/.ci/run'
