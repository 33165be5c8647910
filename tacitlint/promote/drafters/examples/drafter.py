"""Drafts from a bad and a good example: keep what differs and enough context, and make the rest variable."""

import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import languages, trees
from tacitlint.papercuts import fields, pairs
from tacitlint.papercuts.pairs import Pair
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters import banned_code, banned_command, vocabulary
from tacitlint.promote.drafters.examples import contrast
from tacitlint.promote.drafters.lesson_context import HEDGE, SCRIPTS, LessonContext
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import PROGRAMMING, Repository

ORIGIN = "its examples"

_MAX_LINES = 12  # a longer example illustrates a design, not a token
_NAMES_A_SCOPE = re.compile(r"\b(?:in|inside|within|for|on) (?!this\b)\w|[里中时]", re.IGNORECASE)


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    pair = pairs.find(lesson.text)
    if pair is None:
        return
    context = LessonContext(lesson, repository)
    prose = fields.text_of(lesson.text, fields.RULE) or fields.text_of(lesson.text, "")
    words = fields.CODE_SPAN.sub("`code`", prose)
    if HEDGE.search(words) or any(map(vocabulary.is_place, fields.code_spans(prose))):
        raise Decline("its words may narrow its examples, which takes a model to read")
    # Where nobody counts a lesson, its examples more often show a style than one mistake.
    if not lesson.is_counted and ("\n" in pair.bad or _NAMES_A_SCOPE.search(words)):
        raise Decline("what its examples show takes a model to tell")
    context.require_no_narrowing_topic()
    paths = context.places or (scope.TESTS if context.is_about_tests else [])
    for table in _tables(pair, context):
        scoped = {} if "command" in table else {"paths": paths}
        yield [Draft(table | {"bad": [pair.bad], "good": [pair.good]} | scoped, ORIGIN)]


def _tables(pair: Pair, context: LessonContext) -> Iterator[Table]:
    language = languages.canonical(pair.language)
    is_one_line = "\n" not in pair.bad + pair.good
    is_scoped = bool(context.places or context.lesson.paths)
    if (
        language in ("bash", "console", "")
        and is_one_line
        and vocabulary.is_command(pair.bad)
        and not is_scoped
    ):
        yield banned_command.table([_command_difference(pair)], [pair.good])
        return
    if language in ("yaml", "bash") and is_one_line:
        regex = banned_code.token_regex(pair.bad.lstrip("- "))
        yield {"grep": {"regex": regex, "where": "code", "language": language}}
        return
    if pair.bad.count("\n") < _MAX_LINES:
        for grammar in _grammars(language, pair, context):
            bad, good = (trees.parse_fragment(code, grammar) for code in (pair.bad, pair.good))
            if bad and good:
                covered = {"javascript": SCRIPTS, "tsx": ["typescript"]}.get(grammar, [grammar])
                yield from contrast.tables(bad, good, covered, context)
                return
    raise Decline("its examples are too long, or are not whole code in a language that can be parsed")


def _grammars(language: str, pair: Pair, context: LessonContext) -> list[str]:
    """Return the grammars that the examples may be in, the likeliest first."""
    if language in (*SCRIPTS, "tsx"):
        return [*SCRIPTS, "tsx"]
    if language:
        return [language] if language in PROGRAMMING else []
    if any(context.python_names(name) for name in re.findall(r"\w+(?:\.\w+)+", pair.bad)):
        return ["python"]
    if context.named_languages or not context.main_language:
        return context.languages
    return _grammars(context.main_language, pair, context)


def _command_difference(pair: Pair) -> str:
    """Return the program, its subcommands and the flags that only the bad command has."""
    bad, good = (banned_command.without_placeholders(line).split() for line in (pair.bad, pair.good))
    flags = [word for word in bad if word.startswith("-") and word not in good]
    leading = re.match(r"\S+(?: [a-z][a-z-]*(?= |$))*", " ".join(bad))
    words = leading[0].split() if leading else bad[:1]
    if flags:
        return " ".join(words[:2] + flags)
    for index, word in enumerate(words):
        if good[index : index + 1] != [word]:
            return " ".join(words[: max(index + 1, 2)])
    raise Decline("its commands differ only in their arguments")
