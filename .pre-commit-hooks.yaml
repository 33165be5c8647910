- id: tacitlint
  name: tacitlint
  description: Refuse new findings of the project's checks.
  entry: tacitlint gate pre-commit
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true # a commit may only delete
  require_serial: true
  verbose: true # or warnings would be hidden
  minimum_pre_commit_version: "3.2.0"
