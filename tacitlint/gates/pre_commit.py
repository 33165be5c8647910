"""The pre-commit framework does not say what kind of run this is, so it is inferred."""

import os
from collections.abc import Sequence

from tacitlint.core import cache
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, whole_files
from tacitlint.lint.check import STATE, CheckSet


def judge(checks: CheckSet, project: Project, names: Sequence[str]) -> tuple[Verdict, str]:
    """The verdict, and what counted."""
    git, env = Git(project.root), os.environ
    from_ref, to_ref = env.get("PRE_COMMIT_FROM_REF"), env.get("PRE_COMMIT_TO_REF")
    if from_ref and to_ref:
        verdict, scope = commits.in_range(checks, git, from_ref, to_ref), f"new since {from_ref}"
    elif "GIT_INDEX_FILE" in env or set(names) <= {
        entry.path for entry in git.diff(git.next_parents()[0], None)
    }:
        verdict, scope = commits.staged(checks, git), "new in the index"
    elif base := env.get(commits.BASE_VARIABLE):
        verdict, scope = commits.working_tree(checks, git, base), f"new since {base}"
    else:
        return whole_files.judge(checks, project, names), ""
    return _share_of_batch(verdict, checks, project, names), scope


def _share_of_batch(verdict: Verdict, checks: CheckSet, project: Project, names: Sequence[str]) -> Verdict:
    """A long list of files comes in several calls. Each reports on its own files, and the first on the rest."""
    run, key = (os.getppid(), [tuple(finding) for finding in verdict.findings]), f"pre-commit {project.root}"
    first = cache.load(key)
    if first is None or first[0] != run:
        cache.store(key, first := (run, list(names)))
    about_a_file, own = {check.id for check in checks.judging(STATE).checks}, set(names)
    return verdict._replace(
        findings=[
            finding
            for finding in verdict.findings
            if (finding.path in own if finding.check in about_a_file else first[1] == list(names))
        ]
    )
