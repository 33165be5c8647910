"""The agent's `git commit` and `git push`, judged before they run.

The line is rehearsed on a scratch index, so that `git add -A && git commit && git push` is judged by
what it will ship. Once it does something that cannot be foreseen, the rest is left to the git hooks.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core import blocks
from tacitlint.core.errors import Problem
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, push
from tacitlint.lint import catalog
from tacitlint.lint.check import COMMAND, CheckSet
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
    asked_to_skip = re.findall(rf"(?i)(?:{commits.SKIP_VARIABLE}=|{commits.TRAILER}[:=])\W*([\w.,-]+)", line)
    skipped = {name for names in asked_to_skip for name in names.split(",")}
    with tempfile.TemporaryDirectory() as scratch:
        rehearsals: dict[str, _Rehearsal] = {}
        is_foreseeable, hooks_are_off = True, False
        for command in shell.commands(line):
            program, *words = command.layers[-1]
            given = arguments.parse(program, words)
            verb = "".join(given.words()[:1]) if program == "git" else ""
            settings = [*command.assignments, *(value for flag, value in given.values if flag == "-c")]
            hooks_are_off |= program == "export" and any(map(_SKIPS_HOOKS.match, words))
            hooks_are_off |= verb == "config" and "core.hookspath" in " ".join(words[:-1]).lower()
            if verb not in ("add", "commit", "push"):
                is_foreseeable &= _changes_nothing(command, given)
                continue
            before_verb = arguments.parse("git", words[: words.index(verb)])
            moves = [command.directory, *(value for flag, value in before_verb.values if flag == "-C")]
            directory = os.path.join(
                cwd, *(os.path.expanduser(own.replace(shell.UNKNOWN, "?")) for own in moves)
            )
            is_elsewhere = {"--git-dir", "--work-tree"} & set(given.flags) or not os.path.isdir(directory)
            project = Project.find(cwd if is_elsewhere else directory)
            if not project.opted_in or not project.git_dir or _has(given, "--dry-run", "--help", "-h"):
                continue
            if project.root not in rehearsals:
                rehearsals[project.root] = _Rehearsal(
                    project, os.path.join(scratch, str(len(rehearsals))), skipped
                )
            rehearsal, verdict = rehearsals[project.root], None
            try:
                if not is_foreseeable or is_elsewhere or shell.UNKNOWN in "".join(given.words()):
                    raise _Unforeseeable
                verdict = rehearsal.run(verb, directory, words[words.index(verb) + 1 :], given)
            except _Unforeseeable:
                is_foreseeable = False
            skips_hooks = (
                hooks_are_off or _has(given, "--no-verify") or any(map(_SKIPS_HOOKS.match, settings))
            )
            if verb != "add" and rehearsal.checks.checks and (verdict or skips_hooks):
                blocks.record(project, verb, verdict or Verdict())
                yield Shipment(verb, rehearsal.checks, verdict)


def _has(given: Arguments, *flags: str) -> bool:
    context = ["git", *given.words()]
    return any(form in given.flags for flag in flags for form in arguments.spellings(flag, context))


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


class _Unforeseeable(Exception):
    pass


class _Rehearsal:
    def __init__(self, project: Project, folder: str, skipped: set[str]) -> None:
        every = catalog.load(project)
        self.checks = every.with_checks(check for check in every.checks if check.judges != COMMAND)
        self._git, self._skipped = Git(project.root).scratch(folder), skipped
        self._head: str | None = None  # the commit that the line has made so far

    def run(self, verb: str, directory: str, words: list[str], given: Arguments) -> Verdict | None:
        if verb == "push":
            return push.judge(self.checks, self._git, self._pushed(given), self._skipped)
        if _has(given, "--patch", "-p", "--interactive", "--pathspec-from-file"):
            raise _Unforeseeable
        if verb == "commit":
            return self._commit(directory, given)
        if _has(given, "-i", "-e", "--edit"):
            raise _Unforeseeable
        self._add(directory, words)
        return None

    def _add(self, directory: str, words: list[str]) -> None:
        """Globs are left to git, whose `*` differs from the shell's in crossing folders."""
        if any(re.search(r"[*?{~]", word) for word in words):
            raise _Unforeseeable
        try:
            self._git.add(directory, *words)
        except Problem as error:  # the real one will fail too, and say why
            raise _Unforeseeable from error

    def _commit(self, directory: str, given: Arguments) -> Verdict:
        parents = [self._head] if self._head else self._git.next_parents()
        bases, paths = parents, given.words()[1:]
        if paths and not _has(given, "--include"):
            staged = self._git.write_tree()
            if any(entry.before is None for entry in self._git.diff(parents[0], staged)):
                raise _Unforeseeable  # a newly added file may or may not be among the paths
            self._git.read_tree(parents[0])
        if paths or _has(given, "--all"):
            self._add(directory, ["--update", "--", *paths])
        if _has(given, "--amend"):
            parents = [own for commit in self._git.history(1, parents[0]) for own in commit.parents]
            bases = bases + parents
        verdict = commits.judge(self.checks, self._git, bases, None, self._skipped)
        self._head = self._git.commit_index(parents, "rehearsal")
        return verdict

    def _pushed(self, given: Arguments) -> list[push.Update]:
        if _has(given, "--delete"):
            return []
        names = [spec.lstrip("+").partition(":")[0] for spec in given.words()[2:]]
        if _has(given, "--all", "--branches", "--mirror"):
            names += self._git.refs("refs/heads")
        if _has(given, "--tags", "--mirror"):
            names += self._git.refs("refs/tags")
        elif not names:
            names = ["HEAD"]
        current = ("HEAD", "@", self._git.branch(), f"refs/heads/{self._git.branch()}")
        # A name that does not resolve is a branch that this very line starts.
        own = [name in current or not self._git.commit(name) for name in names]
        return [
            push.Update((self._head or "HEAD") if is_own else n)
            for n, is_own in zip(names, own, strict=True)
            if n
        ]
