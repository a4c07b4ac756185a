# Red only for a new or regressed finding, or if a GPU target was not tested: see docs/nightly.md.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      budget:
        description: How long to fuzz
        default: 1h

permissions:
  contents: read

concurrency: nightly

jobs:
  fuzz:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - name: Install
        run: python3 -m venv .venv && .venv/bin/pip install '.[torch]'
      - name: Restore the corpus and the state
        uses: actions/cache/restore@v4
        with:
          path: nightly
          key: fuzzops-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzzops-
      # The repository's entries come first, so that a verdict which was committed counts.
      - name: Add earlier nights' findings to the repository's
        run: mkdir -p nightly/corpus && .venv/bin/fuzzops corpus merge nightly/corpus
        continue-on-error: true
      - name: Fuzz
        env:
          BUDGET: ${{ inputs.budget || '1h' }}
        run: >
          .venv/bin/fuzzops run --budget "$BUDGET" --target torch:cuda --target torch:cuda/compile
          --state nightly/state.json --json reports/run.json --junit reports/run.xml
          --html reports/run.html
      - name: Gather the new findings
        if: always()
        run: .venv/bin/fuzzops corpus merge corpus --corpus nightly/corpus
        continue-on-error: true
      - name: Keep the corpus and the state
        if: always()
        uses: actions/cache/save@v4
        with:
          path: nightly
          key: fuzzops-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Upload the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: fuzzops-${{ github.run_id }}-${{ github.run_attempt }}
          path: |
            reports
            corpus
