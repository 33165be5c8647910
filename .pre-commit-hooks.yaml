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
- id: tacitlint-commit-msg
  name: tacitlint (commit message)
  description: Refuse a commit message that breaks the project's checks.
  entry: tacitlint gate commit-msg
  language: python
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: tacitlint-push
  name: tacitlint (push)
  description: Refuse new findings in the commits being pushed.
  entry: tacitlint gate pre-commit-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: tacitlint-audit
  name: tacitlint (audit)
  description: Verify that the lessons' counters, their log, the rules files and the checks agree.
  entry: tacitlint audit --local
  language: python
  stages: [pre-commit, manual]
  files: (^|/)(papercuts|checks)/|^tacitlint\.(toml|lock)$|\.mdc?$|\.cursorrules$
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
