"""The kinds of check: one module each, loaded when first used.

A module has `KEYS`, `compile(table) -> Compiled`, and the function for what it judges:

    a file's state     find(check, source)           -> Hits
    one file's change  find_in_file(check, file)     -> (Source, Hit) pairs
    the whole change   find_in_change(check, change) -> (Source, Hit) pairs
    a command          find_in_command(check, line)  -> Hits
"""

from __future__ import annotations

from types import ModuleType
from typing import NamedTuple

from tacitlint.core.finding import Edit
from tacitlint.core.schema import Table
from tacitlint.lint.check import STATE, Needs
from tacitlint.lint.prefilter import Token

NAMES = ("grep", "pattern", "query", "python", "command", "path", "require", "cochange", "leftover")


class Compiled(NamedTuple):
    """The fields of a `Check` that its kind decides."""

    spec: Table
    judges: str = STATE
    grammars: dict[str, str] = {}  # noqa: RUF012
    needs: Needs = []  # noqa: RUF012
    tokens: list[list[Token]] = []  # noqa: RUF012
    folds_case: bool = False
    reads_text: bool = True


class Hit(NamedTuple):
    """A range of characters. An empty range at 0 is about the file as a whole."""

    start: int = 0
    end: int = 0
    detail: str = ""
    is_token: bool = False  # too small to be told from its like but by the line around it
    edit: Edit | tuple[()] = ()


def module(name: str) -> ModuleType:
    return __import__(f"{__name__}.{name}", fromlist=["KEYS"])  # importlib would be one more import
