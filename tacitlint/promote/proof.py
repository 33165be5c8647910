"""The one proof, whoever drafted the check."""

from typing import NamedTuple

from tacitlint.core.diff import working_files
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.lint import catalog, engine, examples
from tacitlint.lint.check import Check, CheckSet


class Proof(NamedTuple):
    failures: list[str]
    tree: Verdict = Verdict()  # what the check finds in the working tree today


def prove(check: Check, project: Project) -> Proof:
    if failures := examples.failures(check):
        return Proof(failures)
    return Proof(
        [], engine.scan(CheckSet([check], catalog.exempt(project)), project.root, working_files(project))
    )
