"""A draft from a grep that must find nothing."""

import re
from collections.abc import Iterator

from tacitlint.core.schema import Table
from tacitlint.lint import regexes
from tacitlint.papercuts import fields
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline, Draft
from tacitlint.promote.drafters.grep import intent, translate
from tacitlint.promote.evidence import lesson_examples
from tacitlint.promote.isolation import run_in_worker
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository

ORIGIN = "its grep"


def drafts(lesson: Lesson, repository: Repository) -> Iterator[list[Draft]]:
    """Yield one draft that joins all the lesson's greps, if it has any.

    Raises Decline if the greps are not meant as a check, or cannot be translated into a check.
    """
    greps = intent.find_greps(lesson.text)
    if not greps:
        return
    if not intent.is_meant_as_check(lesson):
        raise Decline("its grep is offered for looking around. Say that it must find nothing, if it must")
    folder = f"{repository.project.root}/{lesson.folder}"  # where the greps would be run
    try:
        table = _merge([translate.to_table(command, folder) for command in greps])
    except Decline as reason:
        # `is_final` keeps the other offline drafters from trying. The grep holds the rule's scope, which a
        # draft from the wording would lose.
        raise Decline(str(reason), is_final=True) from reason
    regexes.validate(table["grep"]["regex"], key=ORIGIN)  # raises a UserError about "its grep"
    # In a worker process, since matching the user's regex may take too long.
    examples = run_in_worker(lambda: _examples(table, lesson, repository), subject="its grep's regex")
    # A person wrote the grep, so the check needs to pass only its examples.
    yield [Draft(table | examples, ORIGIN, is_written_by_person=True)]


def _merge(tables: list[Table]) -> Table:
    """Return one check that finds what any of `tables` finds. Raises Decline unless only their regexes differ."""
    joined_regex = "|".join(table["grep"]["regex"] for table in tables)
    # Give every table the same regex, so that any difference that remains is in the paths or options.
    first, *others = [table | {"grep": table["grep"] | {"regex": joined_regex}} for table in tables]
    if any(other != first for other in others):
        raise Decline("its greps differ in their paths or options. Give each a lesson of its own")
    return first


def _examples(table: Table, lesson: Lesson, repository: Repository) -> Table:
    """Return the check's `bad` and `good` keys, and an `evidence` key that says if the bad one was made up.

    The bad example comes from the lesson, or else from the repository, or else from the regex. Raises Decline
    if no bad example or no good example can be found or made.
    """
    flags = re.MULTILINE
    if table["grep"].get("ignore_case"):
        flags |= re.IGNORECASE
    pattern = re.compile(table["grep"]["regex"], flags)
    grep_paths_from_root = scope.from_root(lesson.folder, table["paths"])
    paths = scope.intersect(lesson.scope, grep_paths_from_root)  # what both the lesson and the grep cover

    evidence = []
    bad = _match_in_lesson(pattern, lesson) or _match_in_tree(pattern, paths, repository)
    if not bad:
        bad = regexes.sample(pattern.pattern, flags)
        evidence.append("Its bad example was generated from the regex.")
    good = _good_example(pattern, bad, lesson, paths) if bad else None
    if not good:
        raise Decline(
            "its grep matches everything, or no example of a match could be made. Add one in backticks"
        )
    return {"bad": [bad], "good": [good], "evidence": evidence}


def _match_in_lesson(pattern: re.Pattern[str], lesson: Lesson) -> str | None:
    """Return the first code span that the pattern finds, other than a grep or what the lesson recommends."""
    recommended = lesson_examples.recommended(lesson)
    for span in fields.code_spans(lesson.text):
        if not fields.GREP.match(span) and span not in recommended and pattern.search(span):
            return span
    return None


def _match_in_tree(pattern: re.Pattern[str], paths: list[str], repository: Repository) -> str | None:
    """Return the text of a one-line match in the repository's files under `paths`, or None.

    Only the matched text is returned, because the rest of the line may hold a secret.
    """
    for path in repository.covered_by(paths):
        match = pattern.search(repository.read(path))
        text = match[0] if match else ""
        # With a lookaround, the text may no longer match once it is cut out.
        if text.strip() and "\n" not in text and pattern.search(text):
            return text
    return None


def _good_example(
    pattern: re.Pattern[str], bad: str, lesson: Lesson, paths: list[str]
) -> str | dict[str, str] | None:
    """Return an example that the pattern does not match, or None if none can be made.

    Code that the lesson recommends is preferred. Otherwise `bad` is changed slightly, and returned as
    `{path: text}`.
    """
    for span in lesson_examples.recommended(lesson):
        if not pattern.search(span):
            return span
    near_miss = _near_miss(pattern, bad)
    if near_miss is None:
        return None
    # A good example that is a plain string is shown to the agent as a hint. This made-up text would be a bad
    # hint, so it is given as a file.
    globs = scope.included(paths) or ["**"]  # without the `!` globs, which exclude
    return {scope.example_path(globs[0]): near_miss}


def _near_miss(pattern: re.Pattern[str], bad: str) -> str | None:
    """Return `bad` changed just enough that the pattern no longer matches, or None if that fails.

    It tries deleting one character of the match, and then replacing the whole match with "x". A blank result
    does not count.
    """
    match = pattern.search(bad)
    start, end = match.span() if match else (0, 0)
    edits = [bad[:index] + bad[index + 1 :] for index in reversed(range(start, end))]
    edits.append(bad[:start] + "x" + bad[end:])
    return next((text for text in edits if text.strip() and not pattern.search(text)), None)
