"""Changes and trees read from git objects, and the list of files in the working tree."""

import os
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence

from tacitlint.core import renames
from tacitlint.core.change import Change, FileChange
from tacitlint.core.git import DiffEntry, Git
from tacitlint.core.project import Project

_FILES_WITHOUT_SUFFIX = ":(exclude,glob)**/*.*"  # a git pathspec
_BLOBS_OF_ONE_FILE = 2  # before and after

INDEX = None  # in place of a revision, this stands for git's index


class GitTree:
    """The `Tree` of a git revision, or of `INDEX`."""

    def __init__(self, git: Git, revision: str | None) -> None:
        self._git = git
        self._revision = revision
        self._paths: list[str] | None = None

    def paths(self) -> Sequence[str]:
        if self._paths is None:  # a check may ask once for each changed file
            self._paths = self._git.files(self._revision)
        return self._paths

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """Return the text of each file that contains one of `words` and whose suffix `wanted` accepts, by path.

        Files with no suffix are always searched.
        """
        words = list(words)
        texts = {}
        for pathspecs in searches_by_suffix(self.paths(), wanted):
            texts.update(self._git.grep(self._revision, words, pathspecs))
        return texts


def searches_by_suffix(paths: Iterable[str], wanted: Callable[[str], bool]) -> list[list[str]]:
    """Return the pathspecs of each `git grep` that is needed to search the `paths` whose suffix `wanted` accepts.

    One search covers the wanted suffixes, as in `["*.py", "*.pyi"]`, and another the files that have no suffix.
    The files are not listed one by one, since git matches a few pathspecs much faster than many.
    """
    names = {posixpath.basename(path) for path in paths}
    suffixes = {name[name.rindex(".") :] for name in names if "." in name}
    searches = []
    if pathspecs := [f"*{suffix}" for suffix in suffixes if wanted(suffix.lower())]:
        searches.append(pathspecs)
    if any("." not in name for name in names):  # a file with no suffix may be a script in any language
        searches.append([_FILES_WITHOUT_SUFFIX])
    return searches


def between(git: Git, base: str, target: str | None, wanted: Callable[[str], object]) -> Change:
    """Return the change from `base` to `target`, which is a revision or `INDEX`.

    If `wanted` rejects both a file's path and its former path, the file is listed but not read: its text is "".
    """
    return from_entries(git, base, target, git.diff(base, target), wanted)


def from_entries(
    git: Git, base: str, target: str | None, entries: Iterable[DiffEntry], wanted: Callable[[str], object]
) -> Change:
    """Return what `between` would, given the `entries` of git's diff of the two revisions."""
    wanted_entries, other_entries = [], []
    for entry in entries:
        if wanted(entry.path) or wanted(entry.former_path):
            wanted_entries.append(entry)
        else:
            other_entries.append(entry)
    # `before` and `after` are each a blob id, None if the file is absent, or "" for a symlink or a submodule.
    blob_ids = [blob_id for entry in wanted_entries for blob_id in (entry.before, entry.after) if blob_id]
    # In a partial clone, download the blobs all at once. For a single file, that is not worth the extra git call.
    if len(blob_ids) > _BLOBS_OF_ONE_FILE:
        git.fetch_blobs(base, target)
    text_of_blob = git.texts(blob_ids)

    def file_change(entry: DiffEntry) -> FileChange:
        before = None if entry.before is None else text_of_blob.get(entry.before, "")
        after = None if entry.after is None else text_of_blob.get(entry.after, "")
        return FileChange(entry.path, entry.former_path, before, after)

    # If very many files moved, git lists each as a deletion and an addition. `join` pairs them into moves.
    read_files = renames.join([file_change(entry) for entry in wanted_entries])
    return Change(read_files + [file_change(entry) for entry in other_entries], tree=GitTree(git, target))


def working_files(project: Project) -> list[str]:
    """Return the files that git tracks or does not ignore; outside git, every file under the root."""
    if project.git_dir:
        return Git(project.root).working_files()
    paths = []
    for folder, _, names in os.walk(project.root):
        for name in names:
            relative = os.path.relpath(os.path.join(folder, name), project.root)
            paths.append(relative.replace(os.sep, "/"))
    return paths
