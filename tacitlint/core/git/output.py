"""Parse what git prints."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tacitlint.core import commit_message
from tacitlint.core.errors import UserError

RECORD_START = "\x01"  # separates the commits in a log, where NUL already separates the files
MESSAGE_FORMAT = "--format=%H %at %P%n%an%n%ae%n%B"  # what `parse_message` reads

_ABSENT_MODE = "000000"  # in a raw diff, the mode of the side on which the file does not exist
_LINK_MODE = "120000"
_REGULAR_FILE_MODE_PREFIX = "100"  # a submodule has the mode 160000


class DiffEntry(NamedTuple):
    """One file of a diff.

    `before` and `after` are each a blob id, "" for a symlink or a submodule, or None if the file is absent.
    """

    path: str
    former_path: str
    before: str | None
    after: str | None


class TreeEntry(NamedTuple):
    """A file, a symlink or a submodule of a commit."""

    path: str
    mode: str
    id: str  # of its blob or, for a submodule, of its commit

    @property
    def is_link(self) -> bool:
        return self.mode == _LINK_MODE

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"

    @property
    def blob_id(self) -> str:
        """The id of a regular file's content, or "" for a symlink or a submodule."""
        return _blob_id(self.mode, self.id) or ""


class Commit(NamedTuple):
    id: str
    parents: list[str]
    subject: str
    time: int  # the author's date, in seconds since the epoch
    commit_time: int = 0  # when this very commit was made; unlike `time`, a rebase or an amend renews it


class LoggedMessage(NamedTuple):
    """A commit's whole message, and who wrote it."""

    commit: str
    parents: list[str]
    time: int  # the author's date
    author_name: str
    author_email: str  # in lower case
    text: str

    @property
    def is_by_person(self) -> bool:
        """False for the message of a merge, which git proposes, and for that of a bot."""
        return len(self.parents) < 2 and not commit_message.is_bot(self.author_name)


class Hunk(NamedTuple):
    path: str
    removed: list[str]
    added: list[str]


def commit_format(subject_format: str, prefix: str = "") -> str:
    """Return the option that makes `git log` print `prefix`, and then what `parse_commit` reads."""
    return f"--format={prefix}%H %at %ct %P%n{subject_format}"


def parse_commit(record: str) -> Commit:
    header, _, subject = record.partition("\n")
    commit_id, author_time, commit_time, *parents = header.split()
    return Commit(commit_id, parents, subject, int(author_time), int(commit_time))


def parse_message(record: str) -> LoggedMessage:
    header, name, email, text = record.split("\n", maxsplit=3)
    commit_id, author_time, *parents = header.split()
    return LoggedMessage(
        commit_id, parents, int(author_time), name, email.lower(), commit_message.clean(text)
    )


def parse_first_additions(log: str) -> dict[str, Commit]:
    """Return the commit that first added each file, following its renames.

    `log` is from `git log -z --name-status`, oldest first, with `RECORD_START` before each commit.
    """
    commit_by_path: dict[str, Commit] = {}
    for record in log.split(RECORD_START)[1:]:
        header, *fields = record.split("\0")
        commit = parse_commit(header)
        remaining = iter(fields)
        for field in remaining:
            status = field.strip()  # a line end comes before a commit's first status
            if status == "A":  # added; its path follows
                commit_by_path.setdefault(next(remaining), commit)
            elif status.startswith("R"):  # renamed, as in "R95"; both paths follow
                former_path, path = next(remaining), next(remaining)
                if former_path in commit_by_path:
                    commit_by_path.setdefault(path, commit_by_path[former_path])
    return commit_by_path


def parse_raw_diff(fields: Iterable[str]) -> list[DiffEntry]:
    """Parse git's raw diff format: a header and a path for each file, and a second path for a rename."""
    remaining = iter(fields)
    return [_parse_diff_entry(header, remaining) for header in remaining]


def parse_raw_diffs(fields: Iterable[str]) -> dict[str, list[DiffEntry]]:
    """Parse several raw diffs, each of which follows its commit's id. Return them by that id."""
    diffs: dict[str, list[DiffEntry]] = {}
    entries_of_commit: list[DiffEntry] = []
    remaining = iter(fields)
    for field in remaining:
        if field.startswith(":"):  # a file's header
            entries_of_commit.append(_parse_diff_entry(field, remaining))
        else:  # the id of the next commit
            entries_of_commit = []
            diffs[field] = entries_of_commit
    return diffs


def _parse_diff_entry(header: str, remaining: Iterator[str]) -> DiffEntry:
    """Parse one file of a raw diff, taking its paths from the `remaining` fields.

    `header` looks like `:100644 100644 <blob id> <blob id> M`. Raise UserError if the file has a conflict.
    """
    old_mode, new_mode, old_blob, new_blob, status = header.removeprefix(":").split()
    former_path = next(remaining)
    is_renamed = status.startswith("R")  # followed by the similarity, as in "R95"
    path = next(remaining) if is_renamed else former_path
    if status == "U":  # unmerged
        raise UserError(f"{path} has unresolved conflicts. Resolve them and `git add` it.")
    return DiffEntry(path, former_path, _blob_id(old_mode, old_blob), _blob_id(new_mode, new_blob))


def parse_tree(fields: Iterable[str]) -> list[TreeEntry]:
    """Parse `git ls-tree -z`."""
    entries = []
    for field in fields:
        header, _, path = field.partition("\t")
        mode, _type, object_id = header.split()
        entries.append(TreeEntry(path, mode, object_id))
    return entries


def _blob_id(mode: str, object_id: str) -> str | None:
    """Return `object_id` for a regular file, "" for a symlink or a submodule, and None for an absent file."""
    if mode == _ABSENT_MODE:
        return None
    return object_id if mode.startswith(_REGULAR_FILE_MODE_PREFIX) else ""


def parse_hunks(patch: str) -> list[Hunk]:
    """Parse one commit's patch, which must start with the line end that follows the commit's id.

    Each file has a header that goes from a line `diff --git …` to a line `+++ <path>`. Each of its hunks
    then starts with a line `@@ <line numbers> @@`.
    """
    hunks = []
    _, *file_patches = patch.split("\ndiff --git ")
    for file_patch in file_patches:
        file_header, *hunk_texts = file_patch.split("\n@@")
        _, _, written_path = file_header.rpartition("\n+++ ")
        path = written_path.rstrip("\t")  # git puts a tab after a name with a space
        for hunk_text in hunk_texts:
            _line_numbers, *lines = hunk_text.split("\n")
            removed = [line[1:] for line in lines if line.startswith("-")]
            added = [line[1:] for line in lines if line.startswith("+")]
            hunks.append(Hunk(path, removed, added))
    return hunks
