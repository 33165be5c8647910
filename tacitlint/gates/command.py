"""The command gate: each command of a shell line is judged by the checks of the repository that it runs in."""

import os

from tacitlint.core import block_log
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.project import Project
from tacitlint.gates import command_text
from tacitlint.gates.command_line import CommandLine
from tacitlint.lint.check import COMMAND, Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.source import Source


def judge(checks: CheckSet, project: Project, line: CommandLine) -> Verdict:
    """Return the verdict of a project's checks on the commands of a line that run in that project. Log it."""
    text = command_text.unquoted(line.text)
    # `may_match` is a cheap search for literals, which saves parsing most lines.
    candidates = {check.id: check for check in checks.judging(COMMAND).checks if check.may_match(text)}
    if not candidates:
        return Verdict(problems=checks.problems)
    verdict = Engine().judge_command(checks.with_checks(candidates.values()), line.text)
    findings = [
        finding for finding in verdict.findings if _applies(candidates[finding.check], finding, project, line)
    ]
    verdict = verdict._replace(findings=findings)
    block_log.record(project, "command", verdict, line.text)
    return verdict


def _applies(check: Check, finding: Finding, project: Project, line: CommandLine) -> bool:
    """Return True if a finding's command runs in `project`, and under the check's `within` folder if it has one."""
    directory = line.directory_at(_offset_of(finding, line.text))
    if line.project_at(directory).root != project.root:
        return False
    if check.within is None:
        return True
    required_folder = os.path.normpath(check.within).strip("/")
    if required_folder in ("", "."):  # the whole repository
        return True
    actual_folder = project.relative(line.resolve(directory))
    # With the slashes, `web` covers `web` and `web/src`, but not `website`.
    return f"{actual_folder}/".startswith(f"{required_folder}/")


def _offset_of(finding: Finding, text: str) -> int:
    """Return the index in `text` at which a finding starts. A finding's line and column count from 1."""
    line_starts = Source(path="", text=text).line_starts
    return line_starts[finding.line - 1] + finding.column - 1
