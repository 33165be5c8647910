"""Draft checks from plain statements, with no model. `forms` lists the wordings that are understood.

A "table" holds the keys of a check file. A lesson's "titles" are the headings above it, and any line such as
"Never use:" that introduces its list.
"""

from collections.abc import Iterator

from tacitlint.core.project import Project
from tacitlint.core.schema import Table
from tacitlint.lint import kinds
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
    Meaning.BAN: bans.plain_ban,
    Meaning.ARROW: bans.arrow_ban,
    Meaning.AVOID: bans.avoid_ban,
    Meaning.NEEDS: needs.required_argument,
    Meaning.NEEDS_MORE: needs.required_longer_form,
    Meaning.FILES_NEED: needs.required_text,
    Meaning.FOLLOWS: files.one_way_cochange,
    Meaning.TOGETHER: files.mutual_cochange,
    Meaning.PROTECTS: files.protected_paths,
    Meaning.SEARCH_AFTER_RENAME: files.leftover_names,
}


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    """Yield at most one list, with a draft for each clause of the lesson that is a rule.

    A recommendation ("Use `Y` instead") or an exception ("except in tests") in any clause holds for all the
    rules. Raises Decline if any clause cannot be read, or cannot be turned into a check.
    """
    context = LessonContext(lesson, repository)
    rules: list[Clause] = []
    recommended: list[str] = []
    excluded: list[str] = []
    for clause in clauses.read(context):
        excluded += [f"!{glob}" for glob in clause.excluded]
        if clause.meaning is Meaning.RECOMMENDS:
            recommended += clause.good
        elif clause.meaning in _BUILDERS:
            rules.append(clause)
    if not rules:
        return
    has_scope = [bool(rule.included) for rule in rules]  # as from "in `src/`"
    if any(has_scope) and not all(has_scope):
        raise Decline("it does not say whether the scope of one sentence holds for the next")

    tables = []
    for rule in rules:
        rule.good += recommended
        table = _BUILDERS[rule.meaning](rule, context)
        tables.append(_with_scope(table, rule.included, excluded, context))
    if ban_message := _message_under_ban_title(context):
        tables = [{"message": ban_message} | table for table in tables]
    yield [Draft(table, ORIGIN) for table in tables]


def can_be_checked(text: str, project: Project) -> bool:
    """True if a papercut with this wording would give a draft."""
    # A papercut is a recorded mistake with a count of its repeats. Some wordings, such as "avoid `X`", give a
    # draft only in a lesson with such a counter.
    lesson = Lesson(text, file="", line=1, end_line=1, has_hit_counter=True)
    try:
        return any(drafts(lesson, Repository(project)))
    except Decline:
        return False


def _with_scope(table: Table, included: list[str], excluded: list[str], context: LessonContext) -> Table:
    """Return the table with its `paths` limited by the clause and by the lesson's titles.

    `included` are the clause's globs, as from "in `src/`", and `excluded` are globs that start with "!". A check
    on commands has no `paths`, and is returned as it is. Raises Decline if the scope is unclear.
    """
    title_globs = context.places  # as from the heading "In `src/`"
    if kinds.is_about_commands(table):
        if included or excluded or title_globs or context.lesson.paths:
            raise Decline("it limits a command to some files, which takes a model to read")
        return table
    if "paths" in table:  # the rule itself names files, as in "never edit `vendor/`"
        if title_globs:
            raise Decline("it does not say whether its paths start at the folder in its heading")
        return table | {"paths": scope.intersect(included, table["paths"]) + excluded}
    paths = scope.intersect(title_globs, included)
    if not paths:
        # The check would apply everywhere, which is wrong under a heading such as "Migrations".
        context.require_no_narrowing_topic()
        if context.is_about_tests:
            paths = scope.TESTS
    return table | {"paths": paths + excluded}


def _message_under_ban_title(context: LessonContext) -> str | None:
    """Return the message for an item under a title such as "Do not"; None if the default message will do.

    Alone, the item "Use `eval`" would say the opposite of what is meant. So its message is "Never use `eval`."
    """
    # `summary` drops grep commands, so it is empty if the whole item is a banned command such as `grep -P`.
    summary = message.summary(context.lesson.text) or context.lesson.text
    summary = summary.lstrip("❌🚫 ")  # marks that a list of bans may put before each item
    if not context.ban_prefix or clauses.starts_with_ban(summary):
        return None
    prefix = context.ban_prefix
    if prefix == "Never" and summary.startswith("`"):  # neither the title nor the item has a verb
        prefix = "Never use"
    return message.as_sentences(f"{prefix} {summary[:1].lower()}{summary[1:]}")
