"""`git add`, `commit` and `push`, played on a scratch index to see what they would ship."""

import re

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, push
from tacitlint.lint import load_checks
from tacitlint.lint.check import COMMAND
from tacitlint.lint.syntax import arguments
from tacitlint.lint.syntax.arguments import Arguments


def has_flag(given: Arguments, *flags: str) -> bool:
    context = ["git", *given.words()]
    return any(form in given.flags for flag in flags for form in arguments.spellings(flag, context))


class Unforeseeable(Exception):
    pass


class Rehearsal:
    def __init__(self, project: Project, folder: str, skipped: set[str]) -> None:
        every = load_checks.load(project)
        self.checks = every.with_checks(check for check in every.checks if check.judges != COMMAND)
        self._git, self._skipped = Git(project.root).scratch(folder), skipped
        self._head: str | None = None  # the commit that the line has made so far

    def run(self, verb: str, directory: str, words: list[str], given: Arguments) -> Verdict | None:
        if verb == "push":
            return push.judge(self.checks, self._git, self._pushed(given), self._skipped)
        if has_flag(given, "--patch", "-p", "--interactive", "--pathspec-from-file"):
            raise Unforeseeable
        if verb == "commit":
            return self._commit(directory, given)
        if has_flag(given, "-i", "-e", "--edit"):
            raise Unforeseeable
        self._add(directory, words)
        return None

    def _add(self, directory: str, words: list[str]) -> None:
        """Globs are left to git, whose `*` differs from the shell's in crossing folders."""
        if any(re.search(r"[*?{~]", word) for word in words):
            raise Unforeseeable
        try:
            self._git.add(directory, *words)
        except UserError as error:  # the real one will fail too, and say why
            raise Unforeseeable from error

    def _commit(self, directory: str, given: Arguments) -> Verdict:
        parents = [self._head] if self._head else self._git.next_parents()
        bases, paths = parents, given.words()[1:]
        if paths and not has_flag(given, "--include"):
            staged = self._git.write_tree()
            if any(entry.before is None for entry in self._git.diff(parents[0], staged)):
                raise Unforeseeable  # a newly added file may or may not be among the paths
            self._git.read_tree(parents[0])
        if paths or has_flag(given, "--all"):
            self._add(directory, ["--update", "--", *paths])
        if has_flag(given, "--amend"):
            parents = [own for commit in self._git.history(1, parents[0]) for own in commit.parents]
            bases = bases + parents
        verdict = commits.judge(self.checks, self._git, bases, None, self._skipped)
        self._head = self._git.commit_index(parents, "rehearsal")
        return verdict

    def _pushed(self, given: Arguments) -> list[push.Update]:
        if has_flag(given, "--delete"):
            return []
        if has_flag(given, "--tags", "--mirror"):  # only the remote knows which tags it has
            raise Unforeseeable
        names = [spec.lstrip("+").partition(":")[0] for spec in given.words()[2:] if spec != "tag"]
        if has_flag(given, "--all", "--branches"):
            names += self._git.refs("refs/heads")
        names = names or ["HEAD"]
        current = ("HEAD", "@", self._git.branch(), f"refs/heads/{self._git.branch()}")
        # A name that does not resolve is a branch that this very line starts.
        own = [name in current or not self._git.commit(name) for name in names]
        return [
            push.Update((self._head or "HEAD") if is_own else n)
            for n, is_own in zip(names, own, strict=True)
            if n
        ]
