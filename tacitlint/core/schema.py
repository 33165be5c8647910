"""Describing the keys that a TOML table may have, and validating a table with errors that say how to fix it."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tacitlint.core.errors import UserError

Table = dict[str, Any]


class Type(NamedTuple):
    """A type of value.

    `accepts` does the validating, since the jsonschema library takes longer to import than most
    commands take to run. `json_schema` describes the same type for editors. A test checks that the two agree.
    """

    wording: str  # completes "must be …"
    accepts: Callable[[Any], bool]
    json_schema: Table


class Key(NamedTuple):
    """One key of a table."""

    type: Type
    help: str
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


def _is_text_or_list_of_texts(value: Any) -> bool:
    if isinstance(value, list):
        return all(_is_text(element) for element in value)
    return _is_text(value)


def _is_count(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value > 0


_TEXT_SCHEMA = {"type": "string", "minLength": 1}

TEXT = Type("a string that is not empty", _is_text, _TEXT_SCHEMA)
ANY_TEXT = Type("a string", lambda value: isinstance(value, str), {"type": "string"})
TEXTS = Type(
    "a string or a list of strings",
    _is_text_or_list_of_texts,
    {"anyOf": [_TEXT_SCHEMA, {"type": "array", "items": _TEXT_SCHEMA}]},
)
FLAG = Type("true or false", lambda value: isinstance(value, bool), {"type": "boolean"})
COUNT = Type("a whole number, 1 or more", _is_count, {"type": "integer", "minimum": 1})
TABLE = Type("a table", lambda value: isinstance(value, dict), {"type": "object"})


def parse_toml(data: bytes) -> Table:
    """Parse a TOML file. An error's message has no subject ("is not UTF-8"): the caller prefixes the file name."""
    import tomllib  # noqa: PLC0415 (slow to import, and the hook has what it parses cached)

    try:
        return tomllib.loads(data.decode("utf-8-sig"))  # which drops a byte order mark
    except UnicodeDecodeError as error:
        raise UserError(f"is not UTF-8 (byte {error.start}). Save it as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        message = f"is not valid TOML: {error}. Correct that line."
        # A bad escape comes from a backslash in a double-quoted string, most likely in a regex.
        is_bad_escape = re.search("escape|hex", str(error), re.IGNORECASE)
        if is_bad_escape:
            message += " Put a regex in 'single quotes'."
        raise UserError(message) from error


def read_table(table: Table, keys: Mapping[str, Key], prefix: str = "") -> Table:
    """Return `table`, validated and with the defaults filled in. A TEXTS value is always a list.

    Raise UserError for an unknown key, a missing required key or a bad value. The message puts `prefix` before
    the key's name.
    """
    for name in table:
        if name not in keys:
            raise UserError(
                f"unknown key `{prefix}{name}`. {suggestion(name, list(keys))} "
                "If the key is right, a newer tacitlint may be needed."
            )
    return {name: _read_value(table.get(name), key, prefix + name) for name, key in keys.items()}


def suggestion(word: str, known: list[str]) -> str:
    """Return a sentence that offers the known word nearest to a misspelt one, or else lists them all."""
    import difflib  # noqa: PLC0415 (slow to import, and only an error needs it)

    if nearest := difflib.get_close_matches(word, known, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Known: {', '.join(known) or 'none'}."


def _read_value(value: Any, key: Key, name: str) -> Any:
    """Return the validated `value` of a key, or the key's default if `value` is missing or an empty list.

    A TEXTS key always gives a list, even for a single string. `name` names the key in errors.
    """
    if value is None or value == []:
        if key.required:
            raise UserError(f"`{name}` is missing. Add it: {key.help}")
        value = key.default
    elif not key.type.accepts(value):
        raise UserError(f"`{name}` must be {key.type.wording}, not {value!r}.")
    values = _as_list(value)
    for given in values:
        if key.choices and given not in key.choices:
            raise UserError(f"`{name}` must be one of {', '.join(key.choices)}, not {given!r}.")
    return values if key.type is TEXTS else value


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
