"""Changes read from git objects."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from tacitlint.core.change import Change, FileChange
from tacitlint.core.git import Git
from tacitlint.core.project import Project


class GitTree:
    def __init__(self, git: Git, revision: str | None) -> None:
        self._git, self._revision = git, revision

    def paths(self) -> Sequence[str]:
        return self._git.files(self._revision)

    def mentioning(self, words: Iterable[str], wanted: Callable[[str], bool]) -> Mapping[str, str]:
        """Each file left out is one fewer to unpack, and git matches few pathspecs much faster than many."""
        names, words = {path.rpartition("/")[2] for path in self.paths()}, list(words)
        suffixes = {name.rpartition(".")[2] for name in names if "." in name}
        globs = [f"*.{own}" for own in suffixes if wanted(f".{own.lower()}")]
        scripts = [":(exclude,glob)**/*.*"] * any("." not in name for name in names)
        found = (self._git.grep(self._revision, words, own) for own in (globs, scripts) if own)
        return {path: text for texts in found for path, text in texts.items()}


def between(git: Git, base: str, target: str | None, wanted: Callable[[str], object]) -> Change:
    """From `base` to `target` (None: the index). Files that are not `wanted` are listed but not read."""
    entries = git.diff(base, target)
    texts = git.texts(
        blob
        for entry in entries
        if wanted(entry.path) or wanted(entry.former_path)
        for blob in (entry.before, entry.after)
        if blob
    )

    def text(blob: str | None) -> str | None:
        return None if blob is None else texts.get(blob, "")

    changed = [FileChange(e.path, e.former_path, text(e.before), text(e.after)) for e in entries]
    return Change(changed, GitTree(git, target))


def working_files(project: Project) -> list[str]:
    if project.git_dir:
        return Git(project.root).working_files()
    return [
        os.path.relpath(os.path.join(folder, name), project.root).replace(os.sep, "/")
        for folder, _, names in os.walk(project.root)
        for name in names
    ]
