"""Changes and trees read from git objects, and the list of files in the working tree."""

import os
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence

from tacitlint.core.change import Change, FileChange
from tacitlint.core.git import Git
from tacitlint.core.project import Project

_FILES_WITHOUT_SUFFIX = ":(exclude,glob)**/*.*"  # a git pathspec

INDEX = None  # in place of a revision, this stands for git's index


class GitTree:
    """The `Tree` of a git revision, or of `INDEX`."""

    def __init__(self, git: Git, revision: str | None) -> None:
        self._git = git
        self._revision = revision

    def paths(self) -> Sequence[str]:
        return self._git.files(self._revision)

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """Return the text of each file that contains one of `words`, by path.

        A file is searched if `wanted` accepts its suffix, or if it has no suffix. Git is given one pathspec
        for each suffix and not for each file, since it matches a few pathspecs much faster than many.
        """
        words = list(words)
        names = {posixpath.basename(path) for path in self.paths()}
        suffixes = {name[name.rindex(".") :] for name in names if "." in name}
        pathspecs = [f"*{suffix}" for suffix in suffixes if wanted(suffix.lower())]
        texts = {}
        if pathspecs:
            texts.update(self._git.grep(self._revision, words, pathspecs))
        # A file with no suffix may be a script in any language.
        if any("." not in name for name in names):
            texts.update(self._git.grep(self._revision, words, [_FILES_WITHOUT_SUFFIX]))
        return texts


def between(git: Git, base: str, target: str | None, wanted: Callable[[str], object]) -> Change:
    """Return the change from `base` to `target`, which is a revision or `INDEX`.

    A file whose path `wanted` rejects is still listed, but is not read: its text is "".
    """
    differing_files = git.diff(base, target)
    blob_ids = []
    for file in differing_files:
        if wanted(file.path) or wanted(file.former_path):
            # Each side is a blob id, or None if the file is absent, or "" for a symlink or a submodule.
            blob_ids += [blob_id for blob_id in (file.before, file.after) if blob_id]
    text_of_blob = git.texts(blob_ids)

    def text_of(blob_id: str | None) -> str | None:
        return None if blob_id is None else text_of_blob.get(blob_id, "")

    file_changes = [
        FileChange(file.path, file.former_path, before=text_of(file.before), after=text_of(file.after))
        for file in differing_files
    ]
    return Change(file_changes, tree=GitTree(git, target))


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
