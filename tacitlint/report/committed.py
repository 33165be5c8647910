"""Copy the files that define a project, as HEAD has them, to a temporary folder.

The code that reads a working tree can then read them there. These "definitions" are the rules files, such as
AGENTS.md, and the files in tacitlint's "places": the settings file, the lock, and the checks and papercuts folders.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from tacitlint.core import files, globs
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git, TreeEntry
from tacitlint.core.project import CLAUDE_PAPERCUTS, LOCK_FILE, Project
from tacitlint.core.roots import SETTINGS_FILE, relative_to
from tacitlint.core.settings import PYPROJECT_FILE
from tacitlint.lint.check_paths import is_within
from tacitlint.rules import discover


class Copy(NamedTuple):
    project: Project
    problems: list[str]  # a sentence for each file that could not be copied


def copy(git: Git, folder: str, working_tree: str) -> Copy:
    """Copy what defines the project at HEAD to a new folder. Raise a UserError if its settings cannot be read.

    `working_tree` serves only to find the repositories of submodules.
    """
    writer = _Writer(git, folder)
    # Write all symlinks first, since any definition, or a folder above it, may be one.
    links = [entry.path for entry in git.tree("HEAD") if entry.is_link]
    link_problems = writer.write(links)
    # Write the settings next, since they say where the other definitions are.
    problems = writer.write_places([SETTINGS_FILE, PYPROJECT_FILE])
    project = Project(folder)
    is_definition = definitions(project)

    needed = [*_places(project), *filter(is_definition, links)]
    for link, problem in link_problems.items():
        if _overlaps(link, needed):  # other links do not affect the report
            problems[link] = problem
    for place in _places(project):
        if writer.is_outside(place):
            problems[place] = "it leads outside the project"
    problems |= writer.open_submodules(needed, working_tree)
    problems |= writer.write_places(needed)

    rules_files_and_imports = [
        path for path in writer.unwritten() if is_definition(path) or discover.may_be_imported(path)
    ]
    problems |= writer.write(rules_files_and_imports)
    return Copy(project, [f"{path} was not read: {problem}." for path, problem in sorted(problems.items())])


def definitions(project: Project) -> Callable[[str], bool]:
    """Return a test of whether a path is that of the settings, the lock, a check, a papercut or a rules file."""
    places = _places(project)
    sources = globs.compile_scope(project.settings.sources)

    def is_definition(path: str) -> bool:
        if _is_in_any(places, path):
            return True
        if project.settings.sources:  # these globs name the rules files, instead of the usual names
            return globs.covers(sources, path)
        return discover.is_rules_file(path)

    return is_definition


def _places(project: Project) -> list[str]:
    """Return tacitlint's files and folders in a project."""
    settings_file = project.settings.file or SETTINGS_FILE
    return [settings_file, LOCK_FILE, project.checks_folder, project.papercuts_folder, CLAUDE_PAPERCUTS]


def _is_in_any(places: Iterable[str], path: str) -> bool:
    return any(is_within(path, place) for place in places)


def _overlaps(path: str, places: Iterable[str]) -> bool:
    """True if a path is at, below or above one of the places."""
    return any(is_within(path, place) or is_within(place, path) for place in places)


class _Writer:
    """Writes files of HEAD to a folder, each once.

    The methods that return a dict return their problems: for each path that failed, the reason why.
    """

    def __init__(self, git: Git, folder: str) -> None:
        os.makedirs(folder)
        self._root = folder
        self._unwritten: dict[str, tuple[Git, TreeEntry]] = {}  # each with the repository that holds it
        self._submodules: dict[str, str] = {}  # the commit of each, by its path
        self._add_tree(git, "HEAD", prefix="")

    def unwritten(self) -> list[str]:
        return list(self._unwritten)

    def is_outside(self, place: str) -> bool:
        """True if a place is outside the project once symlinks are followed."""
        return not self._targets([place])

    def open_submodules(self, places: list[str], working_tree: str) -> dict[str, str]:
        """Add the files of each submodule that overlaps a place to those that can be written. Write nothing yet.

        The files are read from the submodule's repository in `working_tree`, at the commit that HEAD pins.
        """
        problems = {}
        targets = self._targets(places)
        for path, commit in list(self._submodules.items()):  # a copy, since `_add_tree` may add to the dict
            if not _overlaps(path, targets):
                continue
            git = Git(os.path.join(working_tree, path))
            if os.path.exists(os.path.join(git.root, ".git")) and git.resolve_commit(commit):
                self._add_tree(git, commit, prefix=f"{path}/")
            else:
                problems[path] = "this submodule is not fetched. Run `git submodule update --init`"
        return problems

    def write_places(self, places: list[str]) -> dict[str, str]:
        """Write the files at or below the places, or where their links lead."""
        targets = self._targets(places)
        return self.write([path for path in self._unwritten if _is_in_any(targets, path)])

    def write(self, paths: list[str]) -> dict[str, str]:
        """Write files that are not written yet. Read them in one batch for each repository that holds some."""
        entries_by_git = defaultdict(list)
        for path in paths:
            git, entry = self._unwritten.pop(path)
            entries_by_git[git].append(entry)
        problems = {}
        for git, entries in entries_by_git.items():
            # `git.contents` raises on a missing blob, so ask first which ones exist.
            existing_ids = git.blob_ids([entry.id for entry in entries])
            contents = dict(git.contents(existing_ids))
            for entry in entries:
                if entry.id not in contents:
                    problems[entry.path] = "git lacks its content"
                elif not self._write_file(entry, contents[entry.id]):
                    problems[entry.path] = "it could not be copied to a temporary folder"
        return problems

    def _add_tree(self, git: Git, commit: str, prefix: str) -> None:
        """Record a commit's files as unwritten, and its submodules, with `prefix` before each path."""
        for entry in git.tree(commit):
            path = prefix + entry.path
            if entry.is_submodule:
                self._submodules[path] = entry.id
            else:
                self._unwritten[path] = (git, entry._replace(path=path))

    def _targets(self, places: list[str]) -> set[str]:
        """Return the path that each place leads to once symlinks are followed. Leave out any outside the project."""
        real_paths = [os.path.realpath(os.path.join(self._root, place)) for place in places]
        return {target for path in real_paths if (target := relative_to(self._root, path))}

    def _write_file(self, entry: TreeEntry, content: bytes) -> bool:
        """Write a file or a symlink. Return False if that fails, as it can on Windows for symlinks and some names."""
        try:
            path = files.safe_path(self._root, entry.path)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if entry.is_link:
                os.symlink(os.fsdecode(content), path)
            else:
                files.write_bytes(path, content, durable=False)
        except (UserError, OSError, ValueError):
            return False
        return True
