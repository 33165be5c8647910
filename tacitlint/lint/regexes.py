"""What can be told about a regular expression without running it.

The standard library has no public parser for its own syntax, so this module alone uses `re._parser`.
"""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from tacitlint.core.errors import UserError
from tacitlint.lint.check import Needs

_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")


def _parse(regex: str) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return _parser.parse(regex)


def validate(regex: str, key: str) -> None:
    if re.search(r"\[:(alpha|alnum|digit|space|upper|lower|punct|blank|xdigit):\]", regex):
        raise UserError(f"`{key}` has a POSIX class, which Python lacks. Write `\\s`, `\\d` or `[a-z]`.")
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(regex)
    except (re.error, OverflowError, RecursionError) as error:
        raise UserError(
            f"`{key}` is not a valid Python regex: {error}. Escape a literal with `\\`."
        ) from error


def ignores_case(regex: str) -> bool:
    return re.search(r"\(\?[a-zA-Z]*i", regex) is not None


def needs(regex: str) -> Needs:
    """Literals that every match holds."""
    return _needs(_parse(regex))


def either(alternatives: list[Needs]) -> Needs:
    """What is needed when any one of the alternatives may match."""
    if len(alternatives) == 1:
        return alternatives[0]
    if not alternatives or not all(alternatives):
        return []
    return [sorted({literal for own in alternatives for literal in rarest_first(own)[0]})]


def rarest_first(found: Needs) -> Needs:
    return sorted(found, key=lambda literals: -min(map(len, literals)))


def without_case(found: Needs) -> Needs:
    """Literals to look for in case-folded text. An `i` is left out: it also matches the Turkish ones."""
    folded = [[max(re.split(r"[iI]|[^\0-\x7f]", text), key=len).lower() for text in own] for own in found]
    return [literals for literals in folded if all(literals)]


def _needs(items: Any) -> Needs:
    found: Needs = []
    run = ""
    end: Any = ("END", None)
    for operation, value in [*items, end]:
        name = str(operation)
        if name == "LITERAL":
            run += chr(value)
            continue
        if run:
            found.append([run])
            run = ""
        if name == "SUBPATTERN":
            found += _needs(value[3])
        elif name in _REPEATS and value[0] > 0:
            found += _needs(value[2])
        elif name == "BRANCH":
            found += either([_needs(branch) for branch in value[1]])
    return found


def sample(regex: str, flags: int = 0) -> str | None:
    """A short string that the regex matches, if a plain walk through it finds one."""
    text = _sample(_parse(regex))
    return text if text.strip() and re.search(regex, text, flags) else None


def _sample(items: Any) -> str:
    parts = []
    for operation, value in items:
        name = str(operation)
        if name == "LITERAL":
            parts.append(chr(value))
        elif name == "SUBPATTERN":
            parts.append(_sample(value[3]))
        elif name in _REPEATS:
            parts.append(_sample(value[2]) * min(value[0], 1000))
        elif name == "BRANCH":
            parts.append(_sample(value[1][0]))
        elif name in ("ANY", "IN", "NOT_LITERAL"):
            parts.append(_one_of(name, value))
    return "".join(parts)


def _one_of(name: str, value: Any) -> str:
    if name == "ANY":
        return "x"
    if name == "NOT_LITERAL":
        return "y" if value == ord("x") else "x"
    if str(value[0][0]) == "NEGATE":
        return next((char for char in "x0 _;" if not any(_holds(item, char) for item in value[1:])), "~")
    operation, first = value[0]
    if str(operation) == "CATEGORY":
        return next(char for char in "x0 " if _holds(value[0], char))
    return chr(first[0] if str(operation) == "RANGE" else first)


def _holds(item: Any, char: str) -> bool:
    name, value = str(item[0]), item[1]
    if name == "CATEGORY":
        classes = {"DIGIT": char.isdigit(), "SPACE": char.isspace(), "WORD": char.isalnum() or char == "_"}
        return classes[str(value).rpartition("_")[2]] != ("NOT" in str(value))
    return bool(value[0] <= ord(char) <= value[1] if name == "RANGE" else value == ord(char))
