"""Drafts from plain statements, with no model. `forms` is the table of what can be read."""

from collections.abc import Iterator

from tacitlint.core.project import Project
from tacitlint.core.schema import Table
from tacitlint.promote import message, scope
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording import bans, clauses, files, needs
from tacitlint.promote.drafters.wording.clauses import Clause
from tacitlint.promote.drafters.wording.forms import Meaning
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository

ORIGIN = "its wording"

_BUILDERS = {
    Meaning.BAN: bans.ban,
    Meaning.ARROW: bans.arrow,
    Meaning.AVOID: bans.avoid,
    Meaning.NEEDS: needs.argument,
    Meaning.NEEDS_MORE: needs.longer_form,
    Meaning.FILES_NEED: needs.in_each_file,
    Meaning.FOLLOWS: files.follows,
    Meaning.TOGETHER: files.together,
    Meaning.PROTECTS: files.protected,
    Meaning.SEARCH_AFTER_RENAME: files.leftover,
}


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    context = LessonContext(lesson, repository)
    read = clauses.read(context)
    recommended = [span for clause in read if clause.meaning == Meaning.RECOMMENDS for span in clause.good]
    excluded = [f"!{glob}" for clause in read for glob in clause.excluded]
    rules = [clause for clause in read if clause.meaning in _BUILDERS]
    if len({bool(clause.included) for clause in rules}) > 1:
        raise Decline("it does not say whether the scope of one sentence holds for the next")
    tables = []
    for clause in rules:
        clause.good += recommended
        tables.append(_with_scope(_BUILDERS[clause.meaning](clause, context), clause, excluded, context))
    if tables:
        yield [Draft(_message(context) | table, ORIGIN) for table in tables]


def can_be_checked(text: str, project: Project) -> bool:
    try:
        return any(drafts(Lesson(text, "", 1, 1, is_counted=True), Repository(project)))
    except Decline:
        return False


def _with_scope(table: Table, clause: Clause, excluded: list[str], context: LessonContext) -> Table:
    if "command" in table:
        if clause.included or excluded or context.places or context.lesson.paths:
            raise Decline("it limits a command to some files, which takes a model to read")
        return table
    if context.places and "paths" in table:
        raise Decline("it does not say whether its paths start at the folder in its heading")
    paths = scope.narrow(context.places, clause.included)
    if not paths and "paths" not in table:
        context.require_no_narrowing_topic()
    if not paths and context.is_about_tests and "paths" not in table:
        paths = scope.TESTS
    return table | {"paths": scope.narrow(paths, table.get("paths", [])) + excluded}


def _message(context: LessonContext) -> Table:
    """Return the message of an item under "Do not", which alone would say the opposite."""
    said = message.summary(context.lesson.text).lstrip("❌🚫 ")
    if not context.ban_prefix or said.lower().startswith(("never", "do not", "don", "no ", "禁止", "不要")):
        return {}
    verb = " use" if context.ban_prefix == "Never" and said.startswith("`") else ""
    return {"message": message.as_sentences(f"{context.ban_prefix}{verb} {said[0].lower()}{said[1:]}")}
