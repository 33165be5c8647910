"""The pre-commit framework does not say what kind of run this is, so it is inferred."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import cache
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, whole_files
from tacitlint.lint.check import STATE, CheckSet

_ONE_BATCH = 20_000  # characters of file names that surely fit one call


class Run(NamedTuple):
    verdict: Verdict
    scope: str  # what counted
    left_out: list[str]  # files with findings, which the framework's own `exclude` or `types` kept from us


def judge(checks: CheckSet, project: Project, names: Sequence[str]) -> Run:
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
        return Run(whole_files.judge(checks, project, names), "", [])
    share, is_first = _share_of_batch(verdict, checks, project, names)
    others = {own.path for own in set(verdict.findings) - set(share.findings)}
    return Run(share, scope, sorted(others) if is_first and len(" ".join(names)) < _ONE_BATCH else [])


def _share_of_batch(
    verdict: Verdict, checks: CheckSet, project: Project, names: Sequence[str]
) -> tuple[Verdict, bool]:
    """A long list of files comes in several calls. Each reports on its own files, and the first on the rest."""
    run, key = (os.getppid(), [tuple(finding) for finding in verdict.findings]), f"pre-commit {project.root}"
    first = cache.load(key)
    if first is None or first[0] != run:
        cache.store(key, first := (run, list(names)))
    about_a_file, own = {check.id for check in checks.judging(STATE).checks}, set(names)
    is_first = first[1] == list(names)
    share = [f for f in verdict.findings if (f.path in own if f.check in about_a_file else is_first)]
    return verdict._replace(findings=share), is_first
