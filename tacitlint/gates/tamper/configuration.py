"""The files that decide what tacitlint refuses in a project: its checks and its settings."""

from typing import Any

from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.core.settings import PYPROJECT_FILE
from tacitlint.lint import check_paths


def is_configuration_file(project: Project, path: str) -> bool:
    return check_paths.is_check_file(project, path) or path in (SETTINGS_FILE, PYPROJECT_FILE)


def is_committed(project: Project, path: str) -> bool:
    return project.git_dir is not None and Git(project.root).has("HEAD", path)


def parse(path: str, text: str) -> dict[str, Any] | None:
    """Return the table that tacitlint reads from a check or settings file, or None if it is not a valid TOML table.

    For a pyproject.toml, that is `[tool.tacitlint]`. If the file has no such table, the result is empty, even if
    the file is not valid TOML.
    """
    import tomllib  # noqa: PLC0415 (slow to import, and few edits need it)

    try:
        table = tomllib.loads(text.removeprefix("\N{BYTE ORDER MARK}"))
    except tomllib.TOMLDecodeError:
        has_no_table = path == PYPROJECT_FILE and "tool.tacitlint" not in text
        return {} if has_no_table else None
    if path != PYPROJECT_FILE:
        return table
    match table:
        case {"tool": {"tacitlint": settings}}:
            return settings if isinstance(settings, dict) else None
    return {}
