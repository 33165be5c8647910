"""List the library's checks."""

import functools
import itertools
import tomllib
from pathlib import Path
from typing import NamedTuple

from tacitlint.core.schema import Table
from tacitlint.core.severity import Severity
from tacitlint.lint import kinds
from tacitlint.lint.syntax import languages

_FOLDER = Path(__file__).with_name("checks")


class LibraryCheck(NamedTuple):
    id: str
    topic: str  # the name of its folder
    rule: str  # what it enforces, in a rules file's words
    to_adapt: str  # what a project must change in its copy; "" if it fits as it is
    message: str
    severity: Severity
    languages: list[str]  # empty for a check on commands, on commits or on any file
    text: str  # the whole file


@functools.cache
def all_checks() -> tuple[LibraryCheck, ...]:
    """Return the library's checks, sorted by topic and then by id."""
    return tuple(_read(file) for file in sorted(_FOLDER.glob("*/*.toml")))


def by_id() -> dict[str, LibraryCheck]:
    return {check.id: check for check in all_checks()}


def _read(file: Path) -> LibraryCheck:
    """Read a check's file. Its opening comment has the rule, and may have a second paragraph on what to adapt."""
    text = file.read_text(encoding="utf-8")
    comment_lines = itertools.takewhile(lambda line: line.startswith("#"), text.splitlines())
    comment = "\n".join(line.removeprefix("#").strip() for line in comment_lines)
    rule, _, to_adapt = comment.partition("\n\n")
    table = tomllib.loads(text)
    return LibraryCheck(
        id=file.stem,
        topic=file.parent.name,
        rule=" ".join(rule.split()),
        to_adapt=" ".join(to_adapt.split()),
        message=table["message"],
        severity=Severity(table.get("severity", Severity.ERROR)),
        languages=_languages(table),
        text=text,
    )


def _languages(table: Table) -> list[str]:
    """Return the languages that a check's TOML names. The check is not compiled, since that loads the parsers."""
    (kind,) = kinds.named_in(table)  # a check has exactly one kind, such as `grep` or `python`
    if kind in languages.BUILT_IN:  # a kind for one language is named after it
        return [kind]
    named = table[kind].get("language", [])
    return [named] if isinstance(named, str) else named
