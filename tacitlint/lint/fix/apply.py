"""Fix the findings of whole files in the working tree."""

from typing import NamedTuple

from tacitlint.core import files, progress
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.lint.check import CheckSet
from tacitlint.lint.fix import rewrite


class Mended(NamedTuple):
    path: str
    before: str
    after: str
    fixes: int


class Plan(NamedTuple):
    files: list[Mended]
    refusals: list[str]


def plan(checks: CheckSet, project: Project, verdict: Verdict, skipped: set[str]) -> Plan:
    fixers = checks.with_checks(
        own for own in checks.checks if own.spec.get("fix") is not None and own.id not in skipped
    )
    is_notebook = {own.path: bool(own.cell) for own in verdict.findings if own.edit}
    result = Plan([], [])
    result.refusals.extend(
        f"Not fixed at {own.path}:{own.line}: `{own.check}` has no safe rewrite here."
        for own in verdict.findings
        if not own.edit and any(check.id == own.check for check in fixers.checks)
    )
    for path in progress.track(is_notebook, len(is_notebook), "Fixing"):
        before = files.read_text(project.path(path))
        if is_notebook[path]:
            fixed = rewrite.Fixed(before, 0, ["notebooks are not rewritten"])
        else:
            fixed = rewrite.fix_text(fixers.covering(path), path, before)
        result.refusals.extend(f"Not fixed in {path}: {reason}." for reason in fixed.refusals)
        if fixed.text != before:
            result.files.append(Mended(path, before, fixed.text, fixed.fixes))
    return result


def apply(planned: Plan, project: Project) -> None:
    for own in planned.files:
        if files.read_text(project.path(own.path)) != own.before:
            raise UserError(f"{own.path} changed while it was being fixed. Run the command again.")
        files.write_text(project.path(own.path), own.after)
