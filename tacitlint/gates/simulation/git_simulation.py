"""Simulating `git add`, `commit`, `tag` and `push` on a scratch index, to judge what they would commit or push.

`UNKNOWN` marks a part of a word or message that is known only when the line runs, such as the value of `$NAME`.
"""

import re

from tacitlint.core import files
from tacitlint.core.commit_message import SKIP_TRAILER
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git.scratch import ScratchGit
from tacitlint.core.project import Project
from tacitlint.gates import before, commits, push
from tacitlint.gates.simulation import commit_message, refspecs
from tacitlint.gates.simulation.git_options import GitCall
from tacitlint.lint import load_checks
from tacitlint.lint.check import COMMAND, CheckSet
from tacitlint.lint.shell.shell import UNKNOWN

_EXPANDED_BY_SHELL = r"[*?{]|^~"  # the signs of a glob, of `{a,b}` and of the home folder
# With these, what is staged depends on answers to prompts, or on a file's content.
_OPTIONS_THAT_PICK_FILES = ("patch", "interactive", "pathspec-from-file")
_OPTIONS_THAT_READ_TAGS = ("list", "lines", "contains", "merged", "points-at", "verify")
_PREPARED_MESSAGE_FILES = ("SQUASH_MSG", "MERGE_MSG")  # in the git folder, during a merge or a cherry-pick


class Unforeseeable(Exception):
    """What a command will do cannot be known without running it."""


def leaves_staged_files_out(call: GitCall) -> bool:
    """Tell whether a `git commit` leaves out all that is staged, as when it only rewords a commit."""
    only_named_paths = call.has("only") or any(value.startswith("reword:") for value in call.values("fixup"))
    return only_named_paths and not call.operands and not call.has("pathspec-from-file")


class GitSimulation:
    """Simulates the git commands of one shell line in one repository. Each sees the effects of earlier ones.

    `add`, `commit`, `tag` and `push` may raise Unforeseeable. Their `directory` is where the command runs.
    """

    def __init__(self, project: Project, folder: str, skipped: set[str]) -> None:
        """The scratch index and objects are written to `folder`. `skipped` has the ids of the checks to skip."""
        loaded = load_checks.load(project, with_reminders=True)
        # Both sets leave out the checks on commands. Only `with_reminders` has the checks that merely advise.
        self.with_reminders = loaded.with_checks(check for check in loaded.checks if check.judges != COMMAND)
        self.checks = loaded.with_checks(
            check for check in self.with_reminders.checks if not check.severity.reminds
        )
        self._git = ScratchGit(project.root, folder)
        self.refs = refspecs.LocalRefs(self._git)
        self._skipped = skipped
        self._last_commit: str | None = None  # the id of the latest simulated commit
        self._knows_trailers = True  # False once a message that skips a check is replaced by an unknown one

    def add(self, call: GitCall, directory: str) -> None:
        """Stage in the scratch index what a `git add` would."""
        if call.has("edit", *_OPTIONS_THAT_PICK_FILES):
            raise Unforeseeable
        _require_literal(call.words)
        try:
            self._git.add(directory, *call.words)
        except UserError as error:  # the real command will fail too, and say why
            raise Unforeseeable from error

    def commit(self, call: GitCall, directory: str, checks: CheckSet) -> Verdict:
        """Simulate a `git commit`, and return the verdict of `checks` on the files that it would commit.

        Later commands of the line build on the simulated commit.
        """
        if call.has(*_OPTIONS_THAT_PICK_FILES):
            raise Unforeseeable
        _require_literal(call.operands)
        # `bases` are the commits to compare with: a finding is new only if none of them has it.
        if self._last_commit:
            parents = [self._last_commit]
            bases = [self._last_commit]
        else:
            parents = self._git.next_parents()
            bases = before.bases_of_next_commit(self._git)
        head = parents[0]  # any other parents are being merged
        if call.has("amend"):  # the new commit replaces HEAD, so it takes HEAD's parents
            head_commits = self._git.history(count=1, tip=head)  # empty if there is no commit yet
            parents = head_commits[0].parents if head_commits else []
            bases += parents
        try:
            tree = self._tree_to_commit(call, directory, head)
        except UserError as error:  # the real command will fail too, and say why
            raise Unforeseeable from error

        message = self._message(call, directory)
        replaces_with_unknown = call.has("amend") and UNKNOWN in message
        if replaces_with_unknown and SKIP_TRAILER.lower() in self._message_of("HEAD").lower():
            # The new message may or may not keep the trailer that skips a check, so a push cannot be judged.
            self._knows_trailers = False
        commit = self._git.commit_tree(tree, parents, message.replace(UNKNOWN, "?"))
        # The simulation runs no git filter, such as Git LFS, so it has the wrong content for a filtered file.
        if any(self.checks.covering(path) for path in self._git.staged_without_filter(head, commit)):
            raise Unforeseeable
        self._last_commit = commit
        self.refs.move_head(commit)
        return commits.judge(checks, self._git, bases, target=commit, skipped=self._skipped)

    def tag(self, call: GitCall) -> None:
        """Note the tag that a `git tag` makes, if any, for a later push to find."""
        if not call.operands or call.has(*_OPTIONS_THAT_READ_TAGS):
            return
        name = call.operands[0]
        revision = call.operands[1] if len(call.operands) > 1 else "HEAD"
        commit = None if UNKNOWN in revision else self.refs.resolve(revision)
        if commit is None:
            raise Unforeseeable
        self.refs.create_tag(name, commit)

    def push(self, call: GitCall) -> Verdict:
        """Return the verdict on a `git push`."""
        if not self._knows_trailers or UNKNOWN in "".join([*call.operands, *call.values("repo")]):
            raise Unforeseeable
        updates = refspecs.updates(call, self._git, self.refs)
        if updates is None:
            raise Unforeseeable
        return push.judge(self.checks, self._git, updates, self._skipped)

    def _tree_to_commit(self, call: GitCall, directory: str, head: str) -> str:
        """Change the index as a `git commit` does, and return the tree that it commits."""
        if leaves_staged_files_out(call):
            return f"{head}^{{tree}}"
        if call.operands and not call.has("include"):  # `git commit PATH` leaves out the other staged files
            return self._git.stage_only(directory, call.operands, base=head)
        if call.operands or call.has("all"):
            self._git.add(directory, "--update", "--", *call.operands)
        return self._git.write_tree()

    def _message(self, call: GitCall, directory: str) -> str:
        """Return the message that a `git commit` would have, assuming that an editor changes nothing.

        The message is needed only for its trailers, so a subject that git generates is not reproduced exactly.
        """
        if call.has("message", "file"):
            text = commit_message.given_text(call, directory)
        elif reused := call.values("reuse-message", "reedit-message"):
            text = self._message_of(reused[-1])
        elif fixups := call.values("fixup"):
            # `amend:REV` and `reword:REV` copy the message of REV, while a plain `REV` takes only its subject.
            kind, _, revision = fixups[-1].partition(":")
            text = self._message_of(revision) if kind in ("amend", "reword") else "fixup!"
        elif call.has("amend"):
            text = self._message_of("HEAD")
        else:
            text = "\n".join(files.read_text(self._git.path(name)) for name in _PREPARED_MESSAGE_FILES)
        return f"{text}\n\n{commit_message.given_trailers(call)}"

    def _message_of(self, revision: str) -> str:
        """Return the message of a commit, or `UNKNOWN` if the revision names none."""
        commit = None if UNKNOWN in revision else self.refs.resolve(revision)
        return self._git.message_of(commit) if commit else UNKNOWN


def _require_literal(words: list[str]) -> None:
    """Raise Unforeseeable if the shell would expand one of the words.

    A glob cannot be left for git to expand: git's `*` also matches `/`, so it would select other files.
    """
    if any(UNKNOWN in word or re.search(_EXPANDED_BY_SHELL, word) for word in words):
        raise Unforeseeable
