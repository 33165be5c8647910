"""Fix the findings of whole files in the working tree: first plan the changes, then write them."""

from collections.abc import Callable
from typing import NamedTuple

from tacitlint.core import files, progress
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.lint.check import CheckSet
from tacitlint.lint.fix import rewrite


class FixedFile(NamedTuple):
    path: str
    before: str
    after: str
    fixes: int  # how many findings were fixed


class Plan(NamedTuple):
    files: list[FixedFile]
    refusals: list[str]  # a sentence for each fix that was left out


def plan(checks: CheckSet, verdict: Verdict, read_text: Callable[[str], str], skipped: set[str]) -> Plan:
    """Return what fixing a verdict's findings would change. Nothing is written.

    `read_text` takes a path relative to the project's root, and returns the file's text as `files.read_text` does.
    `skipped` has the ids of the checks whose fixes must not be applied.
    """
    fixing_checks = checks.with_checks(
        check for check in checks.checks if check.has_fix and check.id not in skipped
    )
    check_ids = {check.id for check in fixing_checks.checks}
    findings = [finding for finding in verdict.findings if finding.check in check_ids]
    refusals = [
        f"Not fixed at {finding.path}:{finding.line}: `{finding.check}` has no safe rewrite here."
        for finding in findings
        if not finding.edit
    ]
    paths_with_findings = list(dict.fromkeys(finding.path for finding in findings))
    notebook_paths = {finding.path for finding in findings if finding.cell}  # only a notebook has cells
    fixed_files = []
    for path in progress.track(paths_with_findings, total=len(paths_with_findings), label="Fixing"):
        if path in notebook_paths:
            refusals.append(f"Not fixed in {path}: notebooks are not rewritten.")
            continue
        before = read_text(path)
        checks_for_file = fixing_checks.covering(path)
        fixed = rewrite.fix_text(checks_for_file, path, before)
        refusals += [f"Not fixed in {path}: {reason}." for reason in fixed.refusals]
        if fixed.text != before:
            fixed_files.append(FixedFile(path, before, fixed.text, fixed.fixes))
    return Plan(fixed_files, refusals)


def apply(planned: Plan, project: Project) -> None:
    """Write the fixed files. Raise a UserError at the first file that has changed since the plan was made."""
    for file in planned.files:
        if files.read_text(project.path(file.path)) != file.before:
            raise UserError(f"{file.path} changed while it was being fixed. Run the command again.")
        files.write_text(project.path(file.path), file.after)
