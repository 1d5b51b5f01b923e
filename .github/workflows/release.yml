name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  # The executables contain this Node.js. Keep it the same as the Dockerfile's.
  NODE_VERSION: 24.22.3

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  # Each executable is a copy of the runner's own Node.js, so none is cross-built.
  executable:
    strategy:
      matrix:
        include:
          - { platform: linux-amd64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-amd64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: windows-amd64, runner: windows-2025 }
          - { platform: windows-arm64, runner: windows-11-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      # Otherwise the files inside the Windows executables would have other line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ env.NODE_VERSION }}
          package-manager-cache: false

      # Some releases do not (nodejs/node#64144), and so cannot reach the API server of an IPv6 cluster.
      - name: Check that this Node.js matches an IPv6 address in a certificate
        run: |
          node --eval 'assert.ifError(tls.checkServerIdentity("fd00::1", {subjectaltname: "IP Address:FD00:0:0:0:0:0:0:1"}))'

      - name: Build, try and pack the executable
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          npm ci --ignore-scripts
          npm run build:executable
          build/kube-limbo scan -f examples/demo.yaml | grep main-terminated
          # Node.js is in bin/ of its distribution, except on Windows.
          distribution=$(dirname "$(command -v node)")
          cp "${distribution%/bin}/LICENSE" build/LICENSE.node.txt
          (cd build && tar -czf "../kube-limbo-$PLATFORM.tar.gz" -- *)
      - uses: actions/upload-artifact@v7
        with:
          name: executable-${{ matrix.platform }}
          path: kube-limbo-${{ matrix.platform }}.tar.gz
          if-no-files-found: error

  release:
    needs: [test, executable]
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ env.NODE_VERSION }}
          package-manager-cache: false
      - uses: azure/setup-helm@v5
      - uses: docker/setup-qemu-action@v4
      - uses: docker/setup-buildx-action@v4
      - uses: actions/download-artifact@v8
        with:
          pattern: executable-*
          merge-multiple: true
          path: ${{ runner.temp }}/release

      - name: Check the tag, and name the image and the chart
        run: |
          version=$(node --print 'require("./package.json").version')
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but package.json says $version." >&2
            exit 1
          fi
          {
            echo "VERSION=$version"
            echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}"
            echo "CHARTS=oci://ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts"
          } >> "$GITHUB_ENV"

      - name: Pack the npm package
        run: npm ci && npm pack --pack-destination "$RUNNER_TEMP/release"

      - name: Pack the chart, with this image as its default
        run: |
          cp -R deploy/helm/kube-limbo "$RUNNER_TEMP/chart"
          sed -i -e '/# No image is published/d' -e "s|^  repository: .*|  repository: $IMAGE|" "$RUNNER_TEMP/chart/values.yaml"
          helm package "$RUNNER_TEMP/chart" --destination "$RUNNER_TEMP"
          # npm and Helm give their archives the same name.
          mv "$RUNNER_TEMP/kube-limbo-$VERSION.tgz" "$RUNNER_TEMP/release/kube-limbo-chart-$VERSION.tgz"

      - name: Write the checksums and the krew manifest
        run: |
          (cd "$RUNNER_TEMP/release" && sha256sum kube-limbo-* > checksums.txt)
          npx tsx tools/deploy/krew.ts "$RUNNER_TEMP/release/checksums.txt" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            > "$RUNNER_TEMP/release/limbo.yaml"

      # Helm uses Docker's login too.
      - uses: docker/login-action@v4
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/build-push-action@v7
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          tags: ${{ env.IMAGE }}:${{ env.VERSION }}
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
          push: true

      - name: Push the chart
        run: helm push "$RUNNER_TEMP/release/kube-limbo-chart-$VERSION.tgz" "$CHARTS"

      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          notes="Image: \`$IMAGE:$VERSION\`. Chart: \`$CHARTS/kube-limbo\`, version $VERSION."
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes "$notes" --generate-notes "$RUNNER_TEMP"/release/*
