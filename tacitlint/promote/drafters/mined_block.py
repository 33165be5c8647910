"""What a miner leaves in its lesson: a draft in a `mined` block, and a line that marks the wording as mined.

No person wrote the draft, so it must pass every test, and not only its examples. The marking line holds a digest
of the wording, so the lesson no longer counts as mined once the user has reworded it.
"""

import re
import textwrap
from collections.abc import Iterator

import tomlkit

from tacitlint.core import words
from tacitlint.core.errors import UserError
from tacitlint.core.schema import Table, parse_toml
from tacitlint.papercuts import fields, ids
from tacitlint.promote import toml_values
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters.lesson_context import HEDGE
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository

ORIGIN = "what was mined"

_MARK = re.compile(r"^[ \t]*Source: mined \(wording (?P<digest>\w+)\)[ \t]*$", re.MULTILINE)


def render(table: Table) -> str:
    """Return a check's keys as a block to put in a lesson."""
    document = {}
    for key, value in table.items():
        if isinstance(value, dict):  # such as `grep`. It stays a dict, so that it gets a `[grep]` header
            document[key] = {name: toml_values.to_toml(member) for name, member in value.items()}
        else:
            document[key] = toml_values.to_toml(value)
    toml = tomlkit.dumps(document).strip()
    fence = "```"
    while fence in toml:  # backticks in an example must not close the block
        fence += "`"
    return f"{fence}toml mined\n{toml}\n{fence}"


def with_wording_marked(text: str) -> str:
    """Return a lesson's text with a last line which says that its wording is not the user's."""
    return f"{text}\nSource: mined (wording {_wording_digest(text)})"


def has_mined_wording(text: str) -> bool:
    """True if the lesson still has the words that a miner, a reviewer or a model gave it."""
    return any(mark["digest"] == _wording_digest(text) for mark in _MARK.finditer(text))


def without_mined_parts(text: str) -> str:
    """Return a lesson's text without its `mined` blocks, and without the line that marks its wording."""
    without_blocks = fields.FENCE.sub(lambda fence: "" if _is_mined(fence) else fence[0], text)
    return _MARK.sub("", without_blocks).rstrip()


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    """Yield the draft in each of the lesson's `mined` blocks.

    Raises Decline if the user has reworded the lesson, and it now has a word such as "unless": the block was
    drafted for the old wording. Raises UserError if a block is not valid TOML.
    """
    is_reworded = _MARK.search(lesson.text) and not has_mined_wording(lesson.text)
    for fence in filter(_is_mined, fields.FENCE.finditer(lesson.text)):
        if is_reworded and HEDGE.search(fields.CODE_SPAN.sub("", lesson.rule)):
            raise Decline("its new wording has a condition, which takes a model to read", is_final=True)
        try:
            table = parse_toml(textwrap.dedent(fence["code"]).encode())
        except UserError as error:  # its message lacks a subject, as in "is not valid TOML"
            raise UserError(f"its mined block {error}") from error
        yield [Draft(table, ORIGIN)]


def _is_mined(fence: re.Match[str]) -> bool:
    return "mined" in fence["info"].lower().split()


def _wording_digest(text: str) -> str:
    """Return a digest of the first paragraph's words, whatever their layout and punctuation."""
    return ids.digest(" ".join(words.tokens(fields.first_paragraph(text.strip()))))
