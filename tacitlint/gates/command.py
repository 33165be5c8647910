"""The command gate: each command of a shell line is judged by the checks of the repository that it runs in."""

import posixpath
from collections import defaultdict
from enum import IntEnum

from tacitlint.core import block_log
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import command_skips
from tacitlint.gates.command_line import CommandLine
from tacitlint.lint.check import COMMAND, Check, CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.lint.kinds.command import breaches, may_have_required
from tacitlint.lint.shell import shell
from tacitlint.lint.source import Position


class _Standing(IntEnum):
    """Whether a check applies to a command that it matches, and if not, why not.

    The commands of a script such as `sh -c '…'` share one finding, which gets the highest of their standings.
    """

    ELSEWHERE = 0  # the command runs in another project, outside the check's `within`, or on another branch
    UNKNOWN_FOLDER = 1
    UNKNOWN_ARGUMENTS = 2  # an expansion such as `$ARGS` may hold the arguments that the check requires
    UNKNOWN_BRANCH = 3
    SKIPPED = 4  # by TACITLINT_SKIP
    APPLIES = 5


def judge(checks: CheckSet, project: Project, line: CommandLine) -> Verdict:
    """Return the verdict of a project's checks on the commands of a line that run in that project. Log it."""
    verdict = verdict_on(checks, project, line)
    block_log.record(project, "command", verdict, {"": line.text})
    return verdict


def record_approved_waivers(checks: CheckSet, project: Project, line: CommandLine) -> None:
    """Log the waivers of a line that has run. Since it ran, the user must have approved them."""
    block_log.record(project, "after command", Verdict(waived=verdict_on(checks, project, line).waived))


def verdict_on(checks: CheckSet, project: Project, line: CommandLine) -> Verdict:
    """Return the verdict of a project's checks on a line, without logging it.

    The engine only matches commands, so each of its findings is then sorted by its standing. The finding is
    dropped if the command runs where the check does not apply, and waived if the command skips the check. If
    it is unknown whether the check applies, the finding is replaced by a problem.
    """
    candidates = [check for check in checks.judging(COMMAND).checks if _may_match(check, line)]
    if not candidates:
        return Verdict(problems=checks.problems)
    verdict = Engine().judge_command(checks.with_checks(candidates), line.text, line.is_powershell)

    matched_ids = {finding.check for finding in verdict.findings}
    standings = {
        check.id: _standings(check, project, line) for check in candidates if check.id in matched_ids
    }
    findings, waived, problems = [], list(verdict.waived), list(verdict.problems)
    for finding in verdict.findings:
        match standings[finding.check][Position(finding.line, finding.column)]:
            case _Standing.APPLIES:
                findings.append(finding)
            case _Standing.SKIPPED:
                waived.append(finding)
            case _Standing.UNKNOWN_FOLDER:
                problems.append(f"`{finding.check}` was not applied: the command's folder cannot be told.")
            case _Standing.UNKNOWN_ARGUMENTS:
                problems.append(f"`{finding.check}` was not applied: the command's arguments cannot be told.")
            case _Standing.UNKNOWN_BRANCH:
                problems.append(f"`{finding.check}` was not applied: the command's branch cannot be told.")
    return verdict._replace(findings=findings, waived=waived, problems=list(dict.fromkeys(problems)))


def _may_match(check: Check, line: CommandLine) -> bool:
    """False if the line lacks a literal that the check needs. This cheap search saves parsing most lines."""
    if not line.is_powershell:
        return check.may_match(line.searchable_text)
    text = line.searchable_text.lower()  # PowerShell ignores case
    # `needs` holds groups of literals, and a match contains one literal of each group.
    return all(any(literal.lower() in text for literal in literals) for literals in check.needs)


def _standings(check: Check, project: Project, line: CommandLine) -> dict[Position, _Standing]:
    """Return the standing of each finding of a check, by where the finding starts."""
    standings: dict[Position, _Standing] = defaultdict(lambda: _Standing.ELSEWHERE)
    for hit, command in breaches(check, line.source):
        start = line.source.position(hit.start)
        standings[start] = max(standings[start], _standing(check, command, project, line))
    return standings


def _standing(check: Check, command: shell.Command | None, project: Project, line: CommandLine) -> _Standing:
    """Return whether a check applies to `command`, and if not, why not.

    `command` is None if the check's regex matched a line that cannot be parsed.
    """
    directory = command.working_directory() if command else "."
    is_folder_known = command.knows_directory() if command else not line.may_change_directory()
    required_folder = _required_folder(check)
    # After `cd $DIR`, a parsed command is assumed to be still in the same project. That is enough to go on,
    # unless the check is limited to one folder.
    if not is_folder_known and (command is None or required_folder):
        return _Standing.UNKNOWN_FOLDER
    if line.project_at(directory).root != project.root:
        return _Standing.ELSEWHERE if is_folder_known else _Standing.UNKNOWN_FOLDER
    folder_in_project = project.relative(line.resolve(directory))
    if not f"{folder_in_project}/".startswith(required_folder):
        return _Standing.ELSEWHERE
    if check.branches:
        from tacitlint.gates import line_branches  # noqa: PLC0415 (it loads the push gate, and few checks need it)

        affected_branches = line_branches.affected_by(command, line) if command else None
        if affected_branches is None:
            return _Standing.UNKNOWN_BRANCH
        if not any(map(check.applies_on, affected_branches)):
            return _Standing.ELSEWHERE
    if command and check.id in _skipped_ids(command, line):
        return _Standing.SKIPPED
    if command and may_have_required(check, command):
        return _Standing.UNKNOWN_ARGUMENTS
    return _Standing.APPLIES


def _required_folder(check: Check) -> str:
    """Return the folder that a check is limited to, or "" for the whole repository.

    It ends in a slash, so that `web/` is no prefix of `website`.
    """
    folder = posixpath.normpath(check.within or ".").strip("/")
    return "" if folder in ("", ".") else f"{folder}/"


def _skipped_ids(command: shell.Command, line: CommandLine) -> set[str]:
    """Return the ids of the checks that a command asks to skip."""
    # Unlike `assignments`, `environment` includes an `export TACITLINT_SKIP=…` from earlier in the line.
    return command_skips.ids(command._replace(assignments=command.environment), line.text, line.cwd)
