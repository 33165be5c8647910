"""The keys that a TOML table may have, and errors that say how to mend one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tacitlint.core.errors import UserError

Table = dict[str, "Any"]


class Type(NamedTuple):
    wording: str
    accepts: Callable[[Any], bool]
    json_schema: Table


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


_STRING = {"type": "string", "minLength": 1}
TEXT = Type("a string that is not empty", _is_text, _STRING)
ANY_TEXT = Type("a string", lambda value: isinstance(value, str), {"type": "string"})
TEXTS = Type(
    "a string or a list of strings",
    lambda value: _is_text(value) or (isinstance(value, list) and all(map(_is_text, value))),
    {"anyOf": [_STRING, {"type": "array", "items": _STRING}]},
)
FLAG = Type("true or false", lambda value: isinstance(value, bool), {"type": "boolean"})
COUNT = Type(
    "a whole number, 1 or more",
    lambda value: type(value) is int and value > 0,
    {"type": "integer", "minimum": 1},
)
TABLE = Type("a table", lambda value: isinstance(value, dict), {"type": "object"})


class Key(NamedTuple):
    type: Type
    help: str
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()


def parse_toml(data: bytes) -> Table:
    import re
    import tomllib

    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UserError(f"is not UTF-8 (byte {error.start}). Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = " Put a regex in 'single quotes'." if re.search("escape|hex", str(error), re.I) else ""
        raise UserError(f"is not valid TOML: {error}. Correct that line.{hint}") from error


def read_table(table: Table, keys: Mapping[str, Key], prefix: str = "") -> Table:
    """Validate `table` and fill in the defaults. A string-or-list value always comes back as a list."""
    for name in table:
        if name not in keys:
            raise UserError(
                f"unknown key `{prefix}{name}`. {suggestion(name, list(keys))} "
                "If the key is right, a newer tacitlint may be needed."
            )
    return {name: _read_value(table.get(name), key, prefix + name) for name, key in keys.items()}


def _read_value(value: Any, key: Key, name: str) -> Any:
    if value is None or value == []:
        if key.required:
            raise UserError(f"`{name}` is missing. Add it: {key.help}")
        value = key.default
    elif not key.type.accepts(value):
        raise UserError(f"`{name}` must be {key.type.wording}, not {value!r}.")
    values = [] if value is None else value if isinstance(value, list) else [value]
    for item in values:
        if key.choices and item not in key.choices:
            raise UserError(f"`{name}` must be one of {', '.join(key.choices)}, not {item!r}.")
    return values if key.type is TEXTS else value


def suggestion(word: str, known: list[str]) -> str:
    import difflib

    near = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean `{near[0]}`?" if near else f"Known: {', '.join(known) or 'none'}."
