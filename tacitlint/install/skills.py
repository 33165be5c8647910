"""The plugin's skills, copied into a project for people who do not have the plugin."""

import os
from collections.abc import Iterator
from pathlib import Path

import tacitlint
from tacitlint.core import files
from tacitlint.core.project import Project

_PACKAGE = Path(tacitlint.__file__).parent


def _copies() -> Iterator[tuple[str, str]]:
    """A wheel has the skills inside the package, and a checkout beside it."""
    folder = _PACKAGE / "skills" if (_PACKAGE / "skills").is_dir() else _PACKAGE.parent / "skills"
    for source in sorted(folder.glob("*/SKILL.md")):
        text = source.read_text(encoding="utf-8").replace("name: ", "name: tacitlint-", 1)
        yield f".claude/skills/tacitlint-{source.parent.name}/SKILL.md", text


def install(project: Project) -> list[str]:
    """Returns the files written. One that is already there may have been edited, and stays."""
    missing = {name: text for name, text in _copies() if not os.path.exists(project.path(name))}
    for name, text in missing.items():
        files.write_text(project.path(name), text)
    return list(missing)


def remove(project: Project) -> list[str]:
    untouched = [name for name, text in _copies() if files.read_text(project.path(name)) == text]
    for name in untouched:
        files.remove(project.path(name))
    return untouched
