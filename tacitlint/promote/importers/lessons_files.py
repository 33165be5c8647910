"""Tell a file of lessons from other text, which the markdown reader would also find "lessons" in."""

import os
import re

from tacitlint.core import negation
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.papercuts.lesson import Shape
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.store import read_outside

GIVES_AN_ORDER = re.compile(rf"{negation.STRONG_RULE_HINT}|\b(?:always|must)\b|必须", re.IGNORECASE)

_NAME_OF_LESSONS = re.compile(
    r"""
    .* \. (?: md | mdc | mdx | mkd | mdown | markdown ) (?: \.\w+ )?  # also a copy, such as AGENTS.md.bak
    | \. (?: \w*rules | goosehints )                                  # an agent's, such as .windsurfrules
    | .* (?: lessons | papercuts | conventions | rules ) \.txt
    """,
    re.VERBOSE,
)
_PLAIN_TEXT_SUFFIXES = ("", ".txt", ".text", ".rst", ".adoc", ".org")
_WHAT_IS_UNDERSTOOD = (
    "`import` reads lessons in markdown, hookify rules, and ast-grep's sgconfig.yml and rule files. "
    "If this file holds lessons, give it the suffix .md."
)


def read(project: Project, path: str) -> list[Papercut]:
    """Return a file's lessons. Raise a UserError if it cannot be read, or is some other kind of file."""
    name = os.path.basename(path).lower()
    is_named_for_lessons = _NAME_OF_LESSONS.fullmatch(name) is not None
    if not is_named_for_lessons and os.path.splitext(name)[1] not in _PLAIN_TEXT_SUFFIXES:
        raise UserError(f"{path} is not understood. {_WHAT_IS_UNDERSTOOD}")
    papercuts = read_outside(project, path)
    if any("\0" in papercut.text for papercut in papercuts):
        raise UserError(f"{path} has NUL bytes. If it is text, save it as UTF-8.")
    if not is_named_for_lessons and not _mostly_read_as_lessons(papercuts):
        raise UserError(f"{path} does not read as a list of lessons. {_WHAT_IS_UNDERSTOOD}")
    return papercuts


def _mostly_read_as_lessons(papercuts: list[Papercut]) -> bool:
    """True if at least half of the papercuts look like lessons. False if there are no papercuts.

    A papercut looks like a lesson if it is a list item, has a hit counter, or has a word such as "must".
    """
    like_lessons = [
        papercut
        for papercut in papercuts
        if papercut.as_written.shape is Shape.ITEM
        or papercut.has_hit_counter
        or GIVES_AN_ORDER.search(papercut.text)
    ]
    return bool(papercuts) and 2 * len(like_lessons) >= len(papercuts)
