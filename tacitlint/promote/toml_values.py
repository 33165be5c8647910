"""Lay out values for tomlkit, so that the TOML is easy to read."""

import re
from typing import Any

import tomlkit

_MAX_WIDTH = 90  # of an array or a table that is written on one line


def to_toml(value: Any) -> Any:
    """Return a value for tomlkit. It is written on one line, except that a wide array gets a line for each item."""
    if isinstance(value, str):
        return _string(value)
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(to_toml, value))
        return array.multiline(len(array.as_string()) > _MAX_WIDTH)
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: to_toml(member) for key, member in value.items()})
        return table
    return value


def on_several_lines(value: Any) -> Any:
    """Like `to_toml`, but a wide table gets a `[header]`, and a string with line breaks is written on several lines."""
    if isinstance(value, str):
        return _multiline_string(value)
    on_one_line = to_toml(value)
    if not isinstance(value, list | dict) or len(on_one_line.as_string()) <= _MAX_WIDTH:
        return on_one_line
    if isinstance(value, dict):
        table = tomlkit.table()
        table.update({key: on_several_lines(member) for key, member in value.items()})
        return table
    array = tomlkit.array()
    array.extend(_multiline_string(each) if isinstance(each, str) else to_toml(each) for each in value)
    return array.multiline(True)


def _multiline_string(text: str) -> Any:
    """Return a TOML string: in triple single quotes if the text has several lines and they can hold it."""
    # Triple single quotes can escape nothing.
    is_printable = re.sub("[\n\t]", "", text).isprintable()
    clashes_with_quotes = "'''" in text or text.endswith("'")
    if "\n" in text.strip() and is_printable and not clashes_with_quotes:
        return tomlkit.value(f"'''\n{text}'''")  # TOML drops the first line break
    return _string(text)


def _string(text: str) -> Any:
    """Return a TOML string, in single quotes if that avoids escapes."""
    needs_escapes = re.search(r'[\\"]', text)
    if needs_escapes and "'" not in text and text.isprintable():  # single quotes can escape nothing
        return tomlkit.string(text, literal=True)
    # ESC and lone surrogates become U+FFFD: tomlkit writes ESC as `\e`, which tomllib cannot read, and UTF-8
    # cannot encode a lone surrogate.
    return tomlkit.string(re.sub("[\x1b\ud800-\udfff]", "\ufffd", text))
