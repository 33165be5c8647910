"""Write and remove `[overrides.<id>]` in the settings file, keeping its comments.

tomlkit keeps comments, but garbles some layouts of TOML. So each edit is also made on the plain data that tomllib
reads, and the edited text must parse to that `expected` data.
"""

import tomllib
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from tacitlint.core import settings
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.roots import SETTINGS_FILE
from tacitlint.promote import toml_edit
from tacitlint.promote.toml_edit import TomlFile


def set_value(project: Project, check_id: str, key: str, value: str | list[str], comment: str) -> None:
    """Set one key of a check's override. Raise UserError, and write no edit, if that cannot be done safely."""
    project.opt_in()  # writes the settings file, if there is none
    file = _settings_file(project)
    keys = [*_keys_of_overrides(project), check_id]
    expected = tomllib.loads(file.text)
    try:
        _table_at(expected, keys)[key] = value
        document = file.parse()
        _set(document, keys, key, value, comment)
        text = tomlkit.dumps(document)
    except (TOMLKitError, TypeError, ValueError):  # for example, `overrides` is not a table
        text = ""  # `_require_result` rejects this, and tells the user what to do
    _require_result(project, text, expected, remedy=f"set `{key}` of {_place(project, check_id)}")
    file.write(text)


def text_without(project: Project, check_ids: Collection[str]) -> str:
    """Return the settings' text without these checks' overrides. Raise UserError if that cannot be done safely."""
    text = _settings_file(project).text
    keys = _keys_of_overrides(project)
    expected = tomllib.loads(text)
    for check_id in check_ids:
        del _table_at(expected, keys)[check_id]
        text = _without(text, keys, check_id)
        _require_result(project, text, expected, remedy=f"remove {_place(project, check_id)}")
    return text


def write(project: Project, text: str) -> None:
    _settings_file(project).write(text)


def _settings_file(project: Project) -> TomlFile:
    return TomlFile(project, project.settings.file or SETTINGS_FILE)


def _place(project: Project, check_id: str) -> str:
    return project.settings.place_of_override(check_id)


def _keys_of_overrides(project: Project) -> list[str]:
    if project.settings.file == settings.PYPROJECT_FILE:
        return ["tool", "tacitlint", "overrides"]
    return ["overrides"]


def _table_at(table: Any, keys: list[str]) -> Any:
    """Return the nested table `table[keys[0]][keys[1]]...`, creating any table on the way that is missing."""
    for key in keys:
        if key not in table:
            table[key] = {}
        table = table[key]
    return table


def _set(document: Any, keys: list[str], key: str, value: str | list[str], comment: str) -> None:
    """Set `key` in the nested table that `keys` lead to, creating any table on the way that is missing.

    The comment is left out inside an inline table, `{ ... }`, where TOML allows none.
    """
    table, is_inline = document, False
    for name in keys:
        if name not in table:
            is_parent = name != keys[-1]  # a table that only holds another table needs no `[header]` line
            table[name] = tomlkit.inline_table() if is_inline else tomlkit.table(is_super_table=is_parent)
        table = table[name]
        is_inline = is_inline or isinstance(table, InlineTable)
    toml_edit.set_value(table, key, value)
    if not is_inline:
        toml_edit.add_comment(table, key, comment)


def _without(text: str, keys: list[str], check_id: str) -> str:
    """Return the settings' text without one check's override. `keys` lead to the `overrides` table."""
    document: Any = tomlkit.parse(text)
    overrides = _table_at(document, keys)
    lines = text.splitlines(keepends=True)
    header = next((line for line in lines if _is_header(line, [*keys, check_id])), None)
    if header is None:  # the override is written inline, or with dotted keys
        del overrides[check_id]
        return tomlkit.dumps(document)
    # tomlkit counts the comments above the next table as part of this table. To keep those comments, delete only
    # this table's keys and its header line.
    for key in list(overrides[check_id]):
        del overrides[check_id][key]
    return tomlkit.dumps(document).replace(header, "", 1)


def _is_header(line: str, keys: list[str]) -> bool:
    """True if a line is the header of the table that the keys lead to."""
    only_that_table: dict[str, Any] = {}
    _table_at(only_that_table, keys)
    try:
        return line.lstrip().startswith("[") and tomllib.loads(line) == only_that_table
    except tomllib.TOMLDecodeError:
        return False


def _require_result(project: Project, text: str, expected: dict[str, Any], remedy: str) -> None:
    """Raise UserError unless the edited text parses to the `expected` data. `remedy` is what to do by hand."""
    with suppress(tomllib.TOMLDecodeError):
        result = tomllib.loads(text)
        # Removing the last override may remove the `overrides` table from the text, while `expected` still has
        # an empty one. Create it in `result` too, so that the two compare equal.
        _table_at(result, _keys_of_overrides(project))
        if result == expected:
            return
    raise UserError(f"the layout of {project.settings.file} cannot be edited safely. By hand, {remedy}.")
