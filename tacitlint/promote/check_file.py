"""A check as the TOML that a person would have written, and whether a person has since edited it."""

import re
from typing import Any

import tomlkit

from tacitlint.core.schema import Table
from tacitlint.lint import kinds, loader
from tacitlint.papercuts import ids

_HEADER = "# Written by `tacitlint promote` ({}). Once you edit it, it is never overwritten.\n"


def render(table: Table, comment: str = "") -> str:
    document = tomlkit.document()
    if comment:
        document.add(tomlkit.comment(comment))
    for key in dict.fromkeys([*loader.KEYS, *table]):  # an unknown key is kept, for the loader to name
        if table.get(key) and not (key in kinds.NAMES and isinstance(table[key], dict)):
            document[key] = item(table[key])
    for kind in kinds.NAMES:
        if isinstance(table.get(kind), dict):
            document[kind] = tomlkit.table()
            document[kind].update({key: item(value) for key, value in table[kind].items()})
    body = tomlkit.dumps(document)
    return _HEADER.format(ids.digest(body)) + body


def is_untouched(text: str) -> bool:
    header, _, body = text.replace("\r\n", "\n").partition("\n")
    return f"{header}\n" == _HEADER.format(ids.digest(body))


def item(value: Any) -> Any:
    if isinstance(value, str):
        plainer_in_single_quotes = re.search(r'[\\"]', value) and "'" not in value and value.isprintable()
        return tomlkit.string(value, literal=True) if plainer_in_single_quotes else _basic(value)
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(item, value))
        return array.multiline(len(array.as_string()) > 90)
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: item(own) for key, own in value.items()})
        return table
    return value


def _basic(text: str) -> Any:
    """tomlkit writes an escape character as `\\e`, which tomllib cannot read."""
    return tomlkit.string(text.replace("\x1b", "\ufffd"))
