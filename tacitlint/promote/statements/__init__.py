"""Drafts from plain statements, in English and Chinese, with no model.

`cues` is the table of phrases, `reading` applies it, and `bans`, `needs` and `files` turn what was
read into checks. Whatever the table does not cover is declined.
"""

from collections.abc import Iterator

from tacitlint.core.project import Project
from tacitlint.papercuts.papercut import Papercut
from tacitlint.promote.draft import Draft
from tacitlint.promote.setting import Setting
from tacitlint.promote.statements import bans, files, needs, reading


def from_statement(papercut: Papercut, project: Project) -> Iterator[Draft]:
    said = reading.read(papercut)
    setting = Setting(papercut, project)
    for drafts in (files.drafts, needs.drafts, bans.drafts):
        for table in drafts(said, setting):
            yield Draft(table, "its wording")
