"""Drafts from plain statements, in English and Chinese, with no model.

`cues` is the table of phrases, `reading` applies it, and `bans`, `needs` and `files` turn what was
read into checks. Whatever the table does not cover is declined.
"""

from collections.abc import Iterator

from tacitlint.core.project import Project
from tacitlint.papercuts.markdown import Lesson
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.papercut import OPEN, Papercut
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.setting import Setting
from tacitlint.promote.statements import bans, files, needs, reading


def from_statement(papercut: Papercut, project: Project) -> Iterator[Draft]:
    said = reading.read(papercut)
    setting = Setting(papercut, project)
    for drafts in (files.drafts, needs.drafts, bans.drafts):
        for table in drafts(said, setting):
            yield Draft(table, "its wording")


def can_be_checked(text: str, project: Project) -> bool:
    lesson = Papercut("", OPEN, "", [], Lesson(text, 0, 1, Marker(), 0))
    try:
        return any(from_statement(lesson, project))
    except Decline:
        return False
