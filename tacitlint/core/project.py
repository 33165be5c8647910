"""A repository, its settings and its folders."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Self, TypeVar

from tacitlint.core import cache, files, home, settings
from tacitlint.core.errors import UserError
from tacitlint.core.roots import SETTINGS_FILE, find_root, relative_to

if TYPE_CHECKING:
    from tacitlint.core.git import Git

Result = TypeVar("Result")

LOCK_FILE = "tacitlint.lock"
# Where a project may have kept lessons by hand before it used tacitlint. They are read there, not moved.
CLAUDE_PAPERCUTS = ".claude/papercuts"

_MAX_NAME_LENGTH = 40


class Project:
    """The repository at `root`. `papercuts_folder` and `checks_folder` are paths from the root."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.settings = settings.load_shared(root)
        self.papercuts_folder = self.settings.papercuts or self._default_folder("papercuts", ".md")
        self.checks_folder = self.settings.checks or self._default_folder("checks", ".toml")

    @classmethod
    def find(cls, path: str = ".") -> Self:
        """Return the project that a path belongs to."""
        return cls(find_root(path))

    @classmethod
    def require(cls) -> Self:
        """Return the project of the current folder. Raise UserError unless it has opted in."""
        project = cls.find()
        if not project.opted_in:
            raise UserError(f"{project.root} has no {SETTINGS_FILE} and no papercuts. Run `tacitlint init`.")
        return project

    @property
    def opted_in(self) -> bool:
        """True if the project has settings or lessons. The gates do nothing in a project that has neither."""
        if self.settings.file:
            return True
        lesson_folders = (self.papercuts_folder, CLAUDE_PAPERCUTS)
        if any(files.listing(self.root, folder, suffix=".md") for folder in lesson_folders):
            return True
        # A sparse checkout may have left the settings file out of the working tree.
        return self.may_be_sparse and self.tracks_settings_file()

    @property
    def git_dir(self) -> str | None:
        """The git folder that all worktrees share, or None outside git.

        It is worked out from the files, because running git to ask would be too slow.
        """
        folder = self._worktree_git_dir
        # A linked worktree's `commondir` holds the path to the shared git folder. Others have no such file.
        way_to_shared = files.read_text(os.path.join(folder, "commondir")).strip()
        path = os.path.normpath(os.path.join(folder, way_to_shared))
        return path if os.path.isdir(path) else None

    @property
    def _worktree_git_dir(self) -> str:
        """The git folder of this worktree alone. Outside git, it does not exist."""
        path = os.path.join(self.root, ".git")
        if os.path.isfile(path):  # in a linked worktree or a submodule, a file that says `gitdir: <folder>`
            return os.path.join(self.root, files.read_text(path).removeprefix("gitdir:").strip())
        return path

    @property
    def index_file(self) -> str:
        """The path of git's index. During `git commit -a`, git names a temporary one for its hooks."""
        if temporary_index := os.environ.get("GIT_INDEX_FILE"):
            return os.path.join(self.root, temporary_index)
        return os.path.join(self._worktree_git_dir, "index")

    @property
    def head_files(self) -> list[str]:
        """The files to watch in order to notice that HEAD has moved or a merge has started; [] outside git.

        Some of the files may not exist.
        """
        folder, shared_folder = self._worktree_git_dir, self.git_dir
        if shared_folder is None:
            return []
        paths = [f"{folder}/HEAD", f"{folder}/MERGE_HEAD", f"{shared_folder}/packed-refs"]
        # A repository in the reftable format keeps its refs here instead.
        paths += [f"{folder}/reftable/tables.list", f"{shared_folder}/reftable/tables.list"]
        head = files.read_text(f"{folder}/HEAD")  # a commit's id, or `ref: refs/heads/<branch>`
        if head.startswith("ref:"):
            paths.append(f"{shared_folder}/{head.removeprefix('ref:').strip()}")
        return paths

    @property
    def sparse_checkout_file(self) -> str:
        """The path of git's file for a sparse checkout, which leaves some tracked files out of the working tree."""
        return os.path.join(self._worktree_git_dir, "info", "sparse-checkout")

    @property
    def may_be_sparse(self) -> bool:
        """True if this worktree is a sparse checkout, or once was: switching it off leaves git's file behind."""
        return os.path.exists(self.sparse_checkout_file)

    def tracks_settings_file(self) -> bool:
        """True if the settings file is in git's index."""
        return self.ask_index("tracks settings", lambda git: git.is_tracked(SETTINGS_FILE))

    def ask_index(self, question: str, ask: "Callable[[Git], Result]") -> Result:
        """Return `ask(git)`. The answer is cached under the name `question` until git's index changes."""

        def run_git() -> Result:
            from tacitlint.core.git import Git  # noqa: PLC0415 (slow to import, and most calls run no git)

            return ask(Git(self.root))

        index = self.index_file
        stamp = files.reliable_stamp(os.stat(index)) if os.path.exists(index) else "no index"
        if stamp is None:  # the index changed so recently that a second change could get the same timestamp
            return run_git()
        return cache.load_or_build(f"{question} {self.root}", sources=stamp, build=run_git)

    @property
    def main_root(self) -> str:
        """The root of the main worktree. It is the same for all worktrees, so it identifies the repository.

        If the git folder is not called `.git`, as in a submodule, this is the git folder itself. Outside git, it
        is the project's root.
        """
        return os.path.realpath(self.git_dir or self.root).removesuffix(os.sep + ".git")

    def personal_path(self, *parts: str) -> str:
        """Return a path in the part of the user's folder that belongs to this repository."""
        root = self.main_root
        readable_name = os.path.basename(root)[:_MAX_NAME_LENGTH]
        checksum = home.checksum(root)  # tells apart repositories of the same name
        return home.path("projects", f"{readable_name}-{checksum}", *parts)

    def path(self, name: str) -> str:
        """Return the full path of a project file. Raise UserError if it is outside the project or in `.git`."""
        return files.safe_path(self.root, name)

    def relative(self, path: str) -> str | None:
        """Return `path` relative to the root, with forward slashes, or None if it is outside the project.

        A symlink is resolved to its target. If the target is outside, the link's own path is returned.
        """
        if target := relative_to(self.root, os.path.realpath(path)):
            return target
        # Resolve only the links among the folders, so that a linked file keeps its own name.
        folder, name = os.path.split(os.path.abspath(path))
        return relative_to(self.root, os.path.join(os.path.realpath(folder), name))

    def opt_in(self) -> bool:
        """Write the settings file if the project has no settings. Return True if it was written."""
        if self.settings.file:
            return False
        text = f'version = 1\npapercuts = "{self.papercuts_folder}"\nchecks = "{self.checks_folder}"\n'
        files.write_text(self.path(SETTINGS_FILE), text)
        self.settings = settings.load_shared(self.root)
        return True

    def _default_folder(self, name: str, suffix: str) -> str:
        """Return the folder for lessons or for checks, for when the settings do not name one.

        The folder is `name`, or `.tacitlint/<name>` if a project with no settings uses `name` for something
        else. `suffix` is the extension of the folder's files: ".md" for lessons, ".toml" for checks.
        """
        if self.settings.file or not self._is_used_for_something_else(name, suffix):
            return name
        return f".tacitlint/{name}"

    def _is_used_for_something_else(self, name: str, suffix: str) -> bool:
        """True if `name` is a file, or a folder that is in use but holds none of tacitlint's files.

        Those files are lessons if `suffix` is ".md", and otherwise checks. A folder with only hidden files
        and a README.md does not count as in use.
        """
        path = os.path.join(self.root, name)
        if not os.path.isdir(path):
            return os.path.exists(path)
        if all(entry.startswith(".") or entry == "README.md" for entry in os.listdir(path)):
            return False
        content_by_path = files.read_folder(self.root, name, suffix)  # only the files that end in `suffix`
        if suffix == ".md":  # any markdown may be a lesson
            return not content_by_path
        # Every check has the key `message`.
        has_check = any(b"message" in content for content in content_by_path.values())
        return not has_check
