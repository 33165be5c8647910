"""A repository, its settings and its folders."""

from __future__ import annotations

import os
from typing import Any

from tacitlint.core import cache, files, home
from tacitlint.core.errors import UserError
from tacitlint.core.roots import SETTINGS_FILE as SETTINGS_FILE
from tacitlint.core.roots import find_root as find_root
from tacitlint.core.roots import relative_to as relative_to

PYPROJECT_FILE = "pyproject.toml"
LOCK_FILE = "tacitlint.lock"
CLAUDE_PAPERCUTS = ".claude/papercuts"


class Project:
    def __init__(self, root: str) -> None:
        self.root = root
        self.settings = _read_settings(root)
        self.papercuts: str = self.settings["papercuts"] or self._free_folder("papercuts", ".md")
        self.checks: str = self.settings["checks"] or self._free_folder("checks", ".toml")

    @classmethod
    def find(cls, path: str = ".") -> Project:
        return cls(find_root(path))

    @classmethod
    def require(cls) -> Project:
        """The project of the current folder, which must have opted in."""
        project = cls.find()
        if not project.opted_in:
            raise UserError(f"{project.root} has no {SETTINGS_FILE} and no papercuts. Run `tacitlint init`.")
        return project

    @property
    def opted_in(self) -> bool:
        return bool(self.settings["file"]) or any(
            files.listing(self.root, folder, ".md") for folder in (self.papercuts, CLAUDE_PAPERCUTS)
        )

    @property
    def git_dir(self) -> str | None:
        """The git folder that all worktrees share, found without the cost of starting git."""
        path = os.path.join(self.root, ".git")
        if os.path.isfile(path):
            own = os.path.join(self.root, files.read_text(path).removeprefix("gitdir:").strip())
            path = os.path.normpath(os.path.join(own, files.read_text(f"{own}/commondir").strip()))
        return path if os.path.isdir(path) else None

    @property
    def main_root(self) -> str:
        """The root of the first worktree, which stands for the repository."""
        return os.path.realpath(self.git_dir or self.root).removesuffix(os.sep + ".git")

    def personal(self, *parts: str) -> str:
        """A path in the user's own folder for this repository."""
        root = self.main_root
        return home.path("projects", f"{os.path.basename(root)[:40]}-{home.key(root)}", *parts)

    def path(self, name: str) -> str:
        return files.within(self.root, name)

    def relative(self, path: str) -> str | None:
        """`path` from the root with forward slashes, or None if it is outside."""
        folder, name = os.path.split(os.path.abspath(path))
        return relative_to(self.root, os.path.realpath(path)) or relative_to(
            self.root, os.path.join(os.path.realpath(folder), name)
        )

    def opt_in(self) -> bool:
        """Write the settings file if there is none. Tell whether it was written."""
        if self.settings["file"]:
            return False
        text = f'version = 1\npapercuts = "{self.papercuts}"\nchecks = "{self.checks}"\n'
        files.write_text(self.path(SETTINGS_FILE), text)
        self.settings = _read_settings(self.root)
        return True

    def _free_folder(self, name: str, suffix: str) -> str:
        """`name`, unless the project had such a folder for something else before it met us."""
        path = os.path.join(self.root, name)
        if self.settings["file"] or not os.path.exists(path):
            return name
        if os.path.isdir(path):
            entries = [e for e in os.listdir(path) if e[0] != "." and e != "README.md"]
            own = files.read_folder(self.root, name, suffix)
            if not entries or (own and (suffix == ".md" or any(b"message" in text for text in own.values()))):
                return name
        return f".tacitlint/{name}"


def _read_settings(root: str) -> dict[str, Any]:
    sources = {}
    for name in (SETTINGS_FILE, "pyproject.toml"):
        path = os.path.join(root, name)
        data = files.read_bytes(files.within(root, name) if os.path.islink(path) else path)
        if data is not None and (name == SETTINGS_FILE or b"tacitlint" in data):
            sources[name] = data

    def parse() -> dict[str, Any]:
        from tacitlint.core.settings import parse_shared

        return parse_shared(sources)

    settings: dict[str, Any] = cache.derived(f"settings {root if sources else ''}", sources, parse)
    return settings
