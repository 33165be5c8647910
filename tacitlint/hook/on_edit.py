"""Before a Write, Edit or NotebookEdit."""

from __future__ import annotations

import os

from tacitlint.agents.answer import Answer
from tacitlint.agents.claude import edits
from tacitlint.agents.events import Event
from tacitlint.core.files import read_source, source_text
from tacitlint.core.project import Project
from tacitlint.gates import tamper, write
from tacitlint.lint import load_checks


def before_edit(event: Event, answer: Answer) -> None:
    project = Project.find(event.file)
    path = project.relative(event.file)
    if path is None or not project.opted_in:
        return
    before = read_source(os.path.realpath(event.file))
    # A file whose text cannot be read stays so after an edit, and is reported as such.
    is_unreadable = event.tool != "Write" and (before or "").startswith("\0")
    after = before if is_unreadable else edits.result(event.tool, event.input, before)
    if after is None:
        return
    if not is_unreadable:
        after = source_text(after.replace("\r\n", "\n").encode("utf-8", "replace"))
    checks = load_checks.load(project)
    if question := tamper.about_edit(
        project, event.session, path, before and before.replace("\r\n", "\n"), after
    ):
        answer.questions.append(f"tacitlint: {question}")
    is_gits = path.startswith(".git/")
    verdict = None if is_gits else write.judge(checks, project, event.session, path, before, after)
    answer.report(verdict.problems if verdict else checks.problems)
    if verdict and verdict.findings:
        from tacitlint.hook import messages

        messages.tell(answer, verdict, checks, "Nothing was written. Make the same edit without the mistake.")
