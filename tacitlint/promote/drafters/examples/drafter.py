"""Drafts from a bad and a good example: keep what differs, with some context, and turn the rest into wildcards."""

import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.lint import kinds
from tacitlint.lint.syntax import languages, trees
from tacitlint.papercuts import fields, pairs
from tacitlint.papercuts.pairs import Pair
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters import banned_command, text_regex, vocabulary
from tacitlint.promote.drafters.examples import contrast
from tacitlint.promote.drafters.lesson_context import HEDGE, LessonContext
from tacitlint.promote.isolation import run_in_worker
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import PROGRAMMING, Repository

ORIGIN = "its examples"

_MAX_LINES = 12  # a longer example illustrates a design, and not one mistake
# As in "in handlers" or "for dates", but not "in this repository".
_NAMES_A_SCOPE = re.compile(r"\b(?:in|inside|within|for|on) (?!this\b)\w|[里中时]", re.IGNORECASE)
_PROGRAM_AND_SUBCOMMANDS = re.compile(r"\S+(?: [a-z][a-z-]*(?= |$))*")  # the `git push` of `git push -f`
# A check from a JavaScript example applies to TypeScript too. "typescript" covers `.tsx` files.
_LANGUAGES_OF_GRAMMAR = {"javascript": vocabulary.JAVASCRIPT_LANGUAGES, "tsx": ["typescript"]}


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    """Yield one draft at a time for the lesson's pair of examples, the most general first.

    Yield nothing if the lesson has no pair. Raises Decline if the pair, or the prose around it, is unclear.
    """
    pair = pairs.find(lesson.text)
    if pair is None:
        return
    context = LessonContext(lesson, repository)
    _require_unambiguous(lesson, pair)
    context.require_no_narrowing_topic()  # a heading such as "Migrations" may limit where the rule holds
    paths = context.places  # the globs that the lesson's titles name
    if not paths and context.is_about_tests:
        paths = scope.TESTS
    for table in _tables(pair, context):
        table |= {"bad": [pair.bad], "good": [pair.good]}
        if not kinds.is_about_commands(table):  # a check on commands may not have `paths`
            table["paths"] = paths
        yield [Draft(table, ORIGIN)]


def _require_unambiguous(lesson: Lesson, pair: Pair) -> None:
    """Raise Decline if the lesson's prose may limit the rule in a way that the examples do not show.

    If nobody counts the lesson's hits, a bad example of several lines is declined too.
    """
    words = fields.CODE_SPAN.sub("`code`", lesson.rule)  # so that an `if` in code is not read as prose
    # A word such as "unless" may state an exception, and a path may state a scope.
    if HEDGE.search(words) or any(map(vocabulary.looks_like_path, fields.code_spans(lesson.rule))):
        raise Decline("its words may narrow its examples, which takes a model to read")
    if lesson.has_hit_counter:  # a lesson whose hits are counted is about one specific mistake
        return
    # Be stricter without a counter: in a rules file such as AGENTS.md, examples often illustrate a whole style.
    has_multiline_example = "\n" in pair.bad
    if has_multiline_example or _NAMES_A_SCOPE.search(words):
        raise Decline("what its examples show takes a model to tell")


def _tables(pair: Pair, context: LessonContext) -> list[Table]:
    """Return candidate checks for the pair: a command ban, a regex for a line of YAML or shell, or syntax checks."""
    language = languages.canonical(pair.language)  # from the code fence's tag; "" if it has none
    is_one_line = "\n" not in pair.bad + pair.good
    is_command = language in ("bash", "console", "") and vocabulary.is_command(pair.bad)
    is_about_files = bool(context.places or context.lesson.paths)
    if is_one_line and is_command and not is_about_files:  # a check on commands may not have `paths`
        return [banned_command.table(bad=[_banned_part(pair)], good=[pair.good])]
    if is_one_line and language in ("yaml", "bash"):
        regex = text_regex.for_tokens(pair.bad.lstrip("- "))  # without the dash of a YAML list item
        return [{"grep": {"regex": regex, "where": "code", "language": language}}]
    grammars = _likely_grammars(language, pair, context)
    # In a worker process, since a parser may crash or hang.
    return run_in_worker(lambda: _syntax_tables(pair, grammars, context), subject="its example")


def _syntax_tables(pair: Pair, grammars: list[str], context: LessonContext) -> list[Table]:
    """Return the checks from the first grammar in which both examples parse.

    Raises Decline if there is no such grammar, if the bad example has more than `_MAX_LINES` lines, or if the
    examples do not single out one mistake.
    """
    if len(pair.bad.split("\n")) <= _MAX_LINES:
        for grammar in grammars:
            bad = trees.parse_fragment(pair.bad, grammar)
            good = trees.parse_fragment(pair.good, grammar)
            if bad and good:
                return contrast.tables(bad, good, _LANGUAGES_OF_GRAMMAR.get(grammar, [grammar]), context)
    raise Decline("its examples are too long, or are not whole code in a language that can be parsed")


def _likely_grammars(language: str, pair: Pair, context: LessonContext) -> list[str]:
    """Return the grammars that the examples may be in, the likeliest first. `language` is their code fence's tag."""
    if language:
        return _grammars_of(language)
    dotted_names = re.findall(r"\w+(?:\.\w+)+", pair.bad)
    if any(context.python_names(name) for name in dotted_names):  # known in Python, as `os.system` is
        return ["python"]
    if context.main_grammar and not context.named_languages:
        return _grammars_of(context.main_grammar)
    return context.candidate_languages


def _grammars_of(language: str) -> list[str]:
    """Return the grammars to try for code in `language`; [] if it is not a programming language with a parser."""
    if language in vocabulary.JAVASCRIPT_GRAMMARS:  # authors often tag a fence with the wrong one of these
        return vocabulary.JAVASCRIPT_GRAMMARS
    if language in PROGRAMMING:
        return [language]
    return []


def _banned_part(pair: Pair) -> str:
    """Return the part of the bad command that distinguishes it from the good one.

    `git push -f origin` against `git push origin` gives `git push -f`. `npm install left-pad` against
    `pnpm add left-pad` gives `npm install`. Raises Decline if neither a flag nor a leading word differs.
    """
    bad_command = banned_command.without_placeholders(pair.bad)
    good_words = banned_command.without_placeholders(pair.good).split()
    prefix_match = _PROGRAM_AND_SUBCOMMANDS.match(bad_command)
    leading_words = prefix_match[0].split() if prefix_match else []

    bad_only_flags = [word for word in bad_command.split() if word.startswith("-") and word not in good_words]
    if bad_only_flags:
        program_and_subcommand = leading_words[:2]
        return " ".join(program_and_subcommand + bad_only_flags)
    # Keep the leading words up to the first that differs.
    for length in range(1, len(leading_words) + 1):
        if leading_words[:length] != good_words[:length]:
            # The first subcommand always stays: `npm install` is no reason to ban all of `npm`.
            return " ".join(leading_words[: max(length, 2)])
    raise Decline("its commands differ only in their arguments")
