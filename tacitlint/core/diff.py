"""Changes and trees read from git objects, and the list of files in the working tree."""

import os
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence

from tacitlint.core.change import Change, FileChange
from tacitlint.core.git import Git
from tacitlint.core.project import Project

_FILES_WITHOUT_SUFFIX = ":(exclude,glob)**/*.*"  # a git pathspec


class GitTree:
    """The `Tree` of a revision, or of the index if that is None."""

    def __init__(self, git: Git, revision: str | None) -> None:
        self._git = git
        self._revision = revision

    def paths(self) -> Sequence[str]:
        return self._git.files(self._revision)

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """Return the text of the files that contain one of the words and have a `wanted` suffix, or none.

        Files are picked by suffix and not by name, since git matches few pathspecs much faster than many.
        """
        words = list(words)
        names = {posixpath.basename(path) for path in self.paths()}
        suffixes = {name[name.rindex(".") :] for name in names if "." in name}
        pathspecs = [f"*{suffix}" for suffix in suffixes if wanted(suffix.lower())]
        texts = {}
        if pathspecs:
            texts.update(self._git.grep(self._revision, words, pathspecs))
        if any("." not in name for name in names):  # it may be a script in any language
            texts.update(self._git.grep(self._revision, words, [_FILES_WITHOUT_SUFFIX]))
        return texts


def between(git: Git, base: str, target: str | None, wanted: Callable[[str], object]) -> Change:
    """Return the change from `base` to `target`, which is the index if None.

    A file whose path is not `wanted` is listed, but with "" for its text.
    """
    entries = git.diff(base, target)
    blobs = []
    for entry in entries:
        if wanted(entry.path) or wanted(entry.former_path):
            blobs += [blob for blob in (entry.before, entry.after) if blob]
    texts = git.texts(blobs)

    def text_of(blob: str | None) -> str | None:
        return None if blob is None else texts.get(blob, "")

    changed = [
        FileChange(entry.path, entry.former_path, text_of(entry.before), text_of(entry.after))
        for entry in entries
    ]
    return Change(changed, GitTree(git, target))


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
