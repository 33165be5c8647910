"""The agent's `git commit` and `git push`, judged before they run.

The line is rehearsed on a scratch index, so that `git add -A && git commit && git push` is judged by
what it will ship. Once it does something that cannot be foreseen, the rest is left to the git hooks.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core import block_log
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import commits
from tacitlint.gates.git_simulation import Rehearsal, Unforeseeable, has_flag
from tacitlint.lint.check import CheckSet
from tacitlint.lint.syntax import arguments, shell
from tacitlint.lint.syntax.arguments import Arguments

_HARMLESS = (
    "cd pushd popd echo printf ls cat pwd true : grep rg head tail wc sleep date export set sh bash eval"
)
_READS_ONLY = "status diff log show fetch rev-parse ls-files"
_SKIPS_HOOKS = re.compile(
    r"HUSKY=0|SKIP=.*tacitlint|GIT_CONFIG_\w+=.*hookspath|core\.hookspath=", re.IGNORECASE
)


class Shipment(NamedTuple):
    """`verdict` is None where it cannot be foreseen and the git hook would not run either."""

    verb: str
    checks: CheckSet
    verdict: Verdict | None


def judge(line: str, cwd: str) -> Iterator[Shipment]:
    every = shell.commands(line)
    skipped = {name for command in every for name in commits.skipped_by_command(command, line)}
    with tempfile.TemporaryDirectory() as scratch:
        rehearsals: dict[str, Rehearsal] = {}
        is_foreseeable, hooks_are_off = True, False
        for command in every:
            program, *words = command.layers[-1]
            given = arguments.parse(program, words)
            verb = "".join(given.words()[:1]) if program == "git" else ""
            settings = [*command.assignments, *(value for flag, value in given.values if flag == "-c")]
            hooks_are_off |= program == "export" and any(map(_SKIPS_HOOKS.match, words))
            hooks_are_off |= verb == "config" and "core.hookspath" in " ".join(words[:-1]).lower()
            if verb not in ("add", "commit", "push"):
                is_foreseeable &= _changes_nothing(command, given)
                continue
            directory = os.path.join(cwd, command.works_in())
            is_elsewhere = {"--git-dir", "--work-tree"} & set(given.flags) or not os.path.isdir(directory)
            project = Project.find(cwd if is_elsewhere else directory)
            if not project.opted_in or not project.git_dir or has_flag(given, "--dry-run", "--help", "-h"):
                continue
            if project.root not in rehearsals:
                rehearsals[project.root] = Rehearsal(
                    project, os.path.join(scratch, str(len(rehearsals))), skipped
                )
            rehearsal, verdict = rehearsals[project.root], None
            try:
                if not is_foreseeable or is_elsewhere or shell.UNKNOWN in "".join(given.words()):
                    raise Unforeseeable
                verdict = rehearsal.run(verb, directory, words[words.index(verb) + 1 :], given)
            except Unforeseeable:
                is_foreseeable = False
            skips_hooks = (
                hooks_are_off or has_flag(given, "--no-verify") or any(map(_SKIPS_HOOKS.match, settings))
            )
            if verb != "add" and rehearsal.checks.checks and (verdict or skips_hooks):
                block_log.record(project, verb, verdict or Verdict())
                yield Shipment(verb, rehearsal.checks, verdict)


def _changes_nothing(command: shell.Command, given: Arguments) -> bool:
    program, words = command.layers[-1][0], given.words()
    if set(command.outputs) - {"/dev/null"} or (program in ("sh", "bash") and "-c" not in given.flags):
        return False
    starts_branch = len(words) == 2 and (words[0], *set(given.flags)) in (
        ("checkout", "-b"),
        ("switch", "-c"),
    )
    is_git_reading = program == "git" and ("".join(words[:1]) in _READS_ONLY.split() or starts_branch)
    return is_git_reading or program in _HARMLESS.split()
