"""A draft that a lesson spells out, in a fenced `check` block."""

import textwrap
from collections.abc import Iterator

from tacitlint.core.errors import UserError
from tacitlint.core.schema import parse_toml
from tacitlint.papercuts import fields
from tacitlint.promote.draft import Draft
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository

ORIGIN = "its check block"


def blocks(text: str) -> list[str]:
    """Return the TOML of each fence that is marked `check`."""
    return [
        textwrap.dedent(fence["code"])
        for fence in fields.FENCE.finditer(text)
        if "check" in fence["info"].lower().split()  # as in ```toml check
    ]


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    """Yield one list with a draft for each of the lesson's `check` blocks, if it has any.

    `repository` is unused. The pipeline passes it to every drafter.
    """
    try:
        tables = [parse_toml(block.encode()) for block in blocks(lesson.text)]
    except UserError as error:  # its message lacks a subject, as in "is not valid TOML"
        raise UserError(f"{ORIGIN} {error}") from error
    if tables:
        # A person wrote the checks, so they need to pass only their examples.
        yield [Draft(table, ORIGIN, is_written_by_person=True) for table in tables]
