"""Find the CI jobs and scripts that run `pre-commit run --all-files`.

Such a job may start to fail once `.pre-commit-config.yaml` has a hook for tacitlint, here called "our entry".
"""

import os
import re

from tacitlint.core import files
from tacitlint.core.diff import working_files
from tacitlint.core.project import Project
from tacitlint.install import pre_commit_config
from tacitlint.install.diagnosis import Diagnosis, Status
from tacitlint.install.pre_commit_framework import CONFIG_FILE

_REMEDY = (
    "set `SKIP=tacitlint` in the job, or install tacitlint there and set `TACITLINT_BASE` to the branch that "
    "changes are merged into, so that only new findings count"
)

# The paths of CI configurations, and of the scripts and task runners that those call: `ci.yml`, `scripts/lint`.
_JOB_FILE = re.compile(
    r"(\.(ya?ml|sh|toml|ini|cfg|mk)|Makefile|[Jj]ustfile|Jenkinsfile|noxfile\.py|package\.json)$"
    r"|^(\.?ci|scripts?)/"
)
# A run on all files, such as `pre-commit run -a` or `["prek", "run", "--all-files"]` (prek is a compatible tool).
_ALL_FILES_RUN = re.compile(
    r"""^[^#\n]*(                                   # not in a comment
        \b(pre[-_]commit|prek)\W+run\b (\\\n|.)*    # the command, which may go on in the next line
        (--all | [\s"']-v?av?\b)                    # `--all-files`, `-a`, `-av` or `-va`
        | pre-commit/action@ | prek-action@         # or a GitHub action that makes such a run
    )""",
    re.MULTILINE | re.VERBOSE,
)
_APPLIED_REMEDY = re.compile(r"SKIP\b.*tacitlint|TACITLINT_BASE")  # such as `SKIP: mypy,tacitlint`


def diagnose(project: Project) -> list[Diagnosis]:
    """Return a warning for each file that runs pre-commit on all files, and one if pre-commit.ci does so.

    A file that already sets one of the variables in `_REMEDY` gets no warning.
    """
    warnings = []
    for path in filter(_JOB_FILE.search, working_files(project)):
        # A binary or unreadable file gives a placeholder, which matches nothing. A missing one gives None.
        content = files.read_source_or_stand_in(os.path.join(project.root, path)) or ""
        if _ALL_FILES_RUN.search(content) and not _APPLIED_REMEDY.search(content):
            text = (
                f"{path} runs pre-commit with `--all-files`. tacitlint's entry fails such a run if there are "
                "old findings, and in CI also if tacitlint is not installed."
            )
            warnings.append(Diagnosis(Status.WARNING, text, _REMEDY))
    if _runs_on_pre_commit_ci(project):
        text = "pre-commit.ci runs every entry with `--all-files`, and does not have tacitlint."
        remedy = f"add `skip: [tacitlint]` under `ci` in {CONFIG_FILE}"
        warnings.append(Diagnosis(Status.WARNING, text, remedy))
    return warnings


def _runs_on_pre_commit_ci(project: Project) -> bool:
    """Return whether the configuration sets up the service pre-commit.ci, without skipping our entry."""
    match pre_commit_config.load(project):
        case {"ci": {"skip": [*skipped_ids]}}:
            return pre_commit_config.HOOK_ID not in skipped_ids
        case {"ci": _}:
            return True
    return False
