# Publishes the game. In the repository's settings, set Pages > Source to "GitHub Actions".
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

env:
  CHROMIUM: /usr/bin/google-chrome

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -e ".[browser]"
      - run: pytest -q
      - id: runtime
        uses: actions/cache@v5
        with:
          path: build/pyodide
          key: runtime-${{ hashFiles('build/runtime.sh', 'build/runtime/**') }}
      - name: Build the runtime, on Debian 12
        if: steps.runtime.outputs.cache-hit != 'true'
        run: |
          curl --fail --location --output "$RUNNER_TEMP/micromamba" \
            https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
          chmod +x "$RUNNER_TEMP/micromamba"
          docker run --rm --volume "$PWD:/src" --volume "$RUNNER_TEMP/micromamba:/usr/local/bin/micromamba" \
            debian:12 bash -ec '
              apt-get update -qq
              apt-get install -y -qq ca-certificates dpkg-dev npm
              /src/build/runtime.sh /src/build/pyodide
              chmod -R a+rX /src/build/pyodide'
      - name: Build the self-contained site, and play a move on it
        run: python build/web.py --runtime build/pyodide --check
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/web

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # pygbag's CDN changes under a fixed address. This tells us when that breaks the light site.
  live-cdn:
    runs-on: ubuntu-latest
    continue-on-error: true
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -e ".[browser]"
      - run: python build/web.py --check
