repos:
  # >>> tacitlint
  - repo: local
    hooks:
      - id: tacitlint
        name: tacitlint
        entry: >-
          sh -c 't="$(git rev-parse --git-common-dir)/tacitlint/tacitlint"; [ -x "$t" ] || t=$(command -v tacitlint || :); if [ -x "$t" ]; then exec "$t" gate pre-commit "$@"; else echo "tacitlint is not installed here, so its checks did not run. Install it, then run tacitlint init." >&2; [ -z "${CI-}" ]; fi' --
        language: system
        stages: [pre-commit, pre-merge-commit, manual]
        always_run: true
        require_serial: true
        verbose: true
  # <<< tacitlint
