name: Rates
on: [push, pull_request]
permissions:
  contents: read
jobs:
  rates:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/ratecheck # Where you got ratecheck.
          path: .ratecheck
      - run: .ratecheck/run verify claims.toml --out report --junit report/junit.xml
      - name: Compare with the baseline
        if: ${{ !cancelled() }}
        run: .ratecheck/run compare baseline.json report --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: rates
          path: report
