# Publishes the game on each push to main. In a new repository or a fork, do this once:
# 1. On the Actions tab, enable workflows. A fork starts with them turned off.
# 2. In Settings > Pages, set Source to "GitHub Actions".
# 3. On the Actions tab, choose Pages and then "Run workflow". Forking is not a push.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: read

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
        run: docker run --rm --platform linux/amd64 --volume "$PWD:/src" debian:12 bash /src/build/runtime/container.sh
      - id: pages
        uses: actions/configure-pages@v5
      - name: Build the self-contained site, and play a move on it
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
        run: python build/web.py --runtime build/pyodide --address "$ADDRESS" --check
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
