"""Simulating `git add`, `commit` and `push` on a scratch index, to judge what they would commit or push."""

import re

from tacitlint.core import diff
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, push
from tacitlint.lint import load_checks
from tacitlint.lint.check import COMMAND
from tacitlint.lint.syntax import arguments
from tacitlint.lint.syntax.arguments import Arguments

_EXPANDED_BY_SHELL = r"[*?{~]"  # the signs of a glob, of `{a,b}` and of `~`


class Unforeseeable(Exception):
    """What a command will do cannot be known without running it."""


def has_flag(given: Arguments, *flags: str) -> bool:
    """Tell whether a git command has one of the flags, in any spelling: `git commit -a` has `--all`."""
    # The spellings depend on the verb: `-n` is `--no-verify` for `commit`, but `--dry-run` for `push`.
    command_words = ["git", *given.operand_texts()]
    spellings = {spelling for flag in flags for spelling in arguments.spellings(flag, command_words)}
    return not spellings.isdisjoint(given.flags)


class GitSimulation:
    """Simulates the git commands of one shell line in one repository. Each sees the effects of earlier ones."""

    def __init__(self, project: Project, folder: str, skipped: set[str]) -> None:
        """The scratch index and objects are written to `folder`. `skipped` has the ids of the checks to skip."""
        all_checks = load_checks.load(project)
        self.checks = all_checks.with_checks(check for check in all_checks.checks if check.judges != COMMAND)
        self._git = Git(project.root).scratch(folder)
        self._skipped = skipped
        self._last_commit: str | None = None  # the id of the latest simulated commit

    def run(self, verb: str, directory: str, words_after_verb: list[str], given: Arguments) -> Verdict | None:
        """Simulate one command, and return the verdict on it; None for `add`. May raise Unforeseeable.

        `verb` is "add", "commit" or "push", and `directory` is where it runs. `given` is all of git's
        arguments, parsed.
        """
        if verb == "push":
            return push.judge(self.checks, self._git, self._updates_of_push(given), self._skipped)
        if has_flag(given, "--patch", "-p", "--interactive", "--pathspec-from-file"):
            raise Unforeseeable  # what is staged depends on answers to prompts, or on a file's content
        if verb == "commit":
            return self._commit(directory, given)
        if has_flag(given, "-i", "-e", "--edit"):  # interactive for `add`, though not for `commit`
            raise Unforeseeable
        self._add(directory, words_after_verb)
        return None

    def _add(self, directory: str, words: list[str]) -> None:
        # No shell runs here, and git would expand a glob differently: git's `*` also matches `/`.
        if any(re.search(_EXPANDED_BY_SHELL, word) for word in words):
            raise Unforeseeable
        try:
            self._git.add(directory, *words)
        except UserError as error:  # the real command will fail too, and say why
            raise Unforeseeable from error

    def _commit(self, directory: str, given: Arguments) -> Verdict:
        """Return the verdict on a `git commit`, and make the commit for the later commands to build on."""
        parents = [self._last_commit] if self._last_commit else self._git.next_parents()
        head = parents[0]  # any others are being merged
        self._stage_for_commit(directory, given, head)
        bases = list(parents)
        if has_flag(given, "--amend"):
            # The new commit replaces HEAD, so it takes HEAD's parents. A finding is new only if neither HEAD
            # nor those parents have it.
            head_commits = self._git.history(count=1, tip=head)  # empty if there is no commit yet
            parents = head_commits[0].parents if head_commits else []
            bases += parents
        verdict = commits.judge(self.checks, self._git, bases, target=diff.INDEX, skipped=self._skipped)
        self._last_commit = self._git.commit_index(parents, message="simulation")
        return verdict

    def _stage_for_commit(self, directory: str, given: Arguments, head: str) -> None:
        """Change the index as `git commit` does when it is given paths or `--all`."""
        _verb, *paths = given.operand_texts()
        if paths and not has_flag(given, "--include"):
            # Only these paths are committed, whatever else is staged.
            staged = self._git.diff(head, self._git.write_tree())
            has_staged_new_file = any(entry.before is None for entry in staged)
            if has_staged_new_file:
                # It may be among the paths, but once it is unstaged, `add --update` would leave it out.
                raise Unforeseeable
            self._git.read_tree(head)  # unstages everything
        if paths or has_flag(given, "--all"):
            self._add(directory, ["--update", "--", *paths])

    def _updates_of_push(self, given: Arguments) -> list[push.Update]:
        """Return what a `git push` with these arguments would send. May raise Unforeseeable."""
        if has_flag(given, "--delete"):
            return []
        if has_flag(given, "--tags", "--mirror"):  # only the remote knows which tags it has
            raise Unforeseeable
        refspecs = given.operand_texts()[2:]  # the words are `push`, the remote, and then the refspecs
        # In `git push origin tag v1`, the word "tag" is a keyword and not a ref.
        sources = [_source_of(refspec) for refspec in refspecs if refspec != "tag"]
        if has_flag(given, "--all", "--branches"):
            sources += self._git.refs("refs/heads")
        if not sources:
            sources = ["HEAD"]
        # An empty source, as in `:topic`, deletes a branch.
        return [push.Update(self._revision_of(source)) for source in sources if source]

    def _revision_of(self, source: str) -> str:
        """Return the revision that a pushed name will stand for, once the line's commits are made."""
        branch = self._git.branch()
        is_current = source in ("HEAD", "@", branch, f"refs/heads/{branch}")
        # A name that does not resolve is assumed to be a branch that an earlier command of this line creates.
        if is_current or not self._git.resolve_commit(source):
            return self._last_commit or "HEAD"
        return source


def _source_of(refspec: str) -> str:
    """Return the local side of a refspec: `topic` for `+topic:main`."""
    source, _, _ = refspec.lstrip("+").partition(":")
    return source
