name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      # PyPI's torch brings gigabytes of CUDA, for which the runner has no room.
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last is the default. OneFlow needs the first.
          python-version: |
            3.10
            3.11
      - name: Let OneFlow's ranks have a private network
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: .venv/bin/tox -e tests -- -m slow
