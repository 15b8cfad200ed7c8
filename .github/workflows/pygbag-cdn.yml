# The light site runs on pygbag's CDN, whose files can change at the same address. This plays a move
# on it every day. If that fails, GitHub notifies whoever last edited or enabled the schedule.
# GitHub turns schedules off in a fork, and after 60 days without activity in a public repository.
# Turn it on again from the Actions tab.
name: pygbag's CDN

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  CHROMIUM: /usr/bin/google-chrome

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: pip install -e ".[browser]"
      - name: Build the light site, and play a move on it
        run: python build/web.py --check
