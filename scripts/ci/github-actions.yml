# Copy to .github/workflows/reducebench.yml. docs/ci.md says how to accept a baseline.
name: reducebench

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gate:
    # A fork's code must not run on your own machine.
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    timeout-minutes: 30
    env:
      BASELINE: results/baseline.csv
    steps:
      - uses: actions/checkout@v4

      - name: Build
        run: |
          cmake -B build -DREDUCEBENCH_TESTS=OFF
          cmake --build build --parallel "$(nproc)"

      - name: Measure
        run: |
          build/reducebench run --backend cuda --suite ci --commit "$GITHUB_SHA" \
            --label "$GITHUB_REF_NAME" -o new.csv

      - name: Compare with the baseline
        # Also after a run that failed, whose step has already failed the job.
        if: ${{ !cancelled() && hashFiles('new.csv') != '' }}
        run: |
          if [ ! -f "$BASELINE" ]; then
            echo "::error::No baseline yet: commit new.csv from this run's artifact as $BASELINE"
            exit 1
          fi
          build/reducebench compare "$BASELINE" new.csv --format markdown \
            >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
          build/reducebench compare "$BASELINE" new.csv

      - name: Keep the results
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reducebench
          path: new.csv
