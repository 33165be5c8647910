# Copy to .github/workflows/tacitlint.yml, and set the repository variable TACITLINT_SOURCE to where
# your team keeps tacitlint: a git URL such as git+https://host/tacitlint@v0.1.0, or a wheel.
name: tacitlint
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    env:
      SOURCE: ${{ vars.TACITLINT_SOURCE }}
      BASE: ${{ github.event.pull_request.base.sha }}
      HEAD: ${{ github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the merge base must be there
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install "$SOURCE"
      - run: tacitlint check --from-ref "$BASE" --to-ref "$HEAD" --format github
