"""Find the review comments that ask for a recognised change to the code, such as one function for another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tacitlint.core import words
from tacitlint.learn.code_changes import fixes
from tacitlint.learn.code_changes.line_tokens import NAME
from tacitlint.learn.observing import lines
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.learn.reviews import identifiers, prose
from tacitlint.learn.reviews.comment import ReviewComment


def find(
    comments: Sequence[ReviewComment], known_lessons: Iterable[ProposedLesson]
) -> list[tuple[ReviewComment, ProposedLesson]]:
    """Return each comment that asks for a fix, paired with the lesson of that fix.

    The comments with suggested code come first. Only they can make a new lesson. A comment that asks in words,
    as in "use `b` instead of `a`", is returned only if it matches one of those lessons or of `known_lessons`.
    """
    suggested = [(comment, lesson) for comment in comments for lesson in _suggested_fixes(comment)]
    suggested_lessons = [lesson for _, lesson in suggested]
    lessons_by_word = _index_by_added_word([*suggested_lessons, *known_lessons])
    described = [
        (comment, lesson._replace(bad="", good=""))  # the lesson's example did not come from this comment
        for comment in comments
        if not comment.suggestion
        for lesson in _described_fixes(comment, lessons_by_word)
    ]
    return suggested + described


def _index_by_added_word(lessons: Iterable[ProposedLesson]) -> dict[str, list[ProposedLesson]]:
    """List each lesson once under every word that is in its good example but not in its bad example."""
    by_word: dict[str, dict[str, ProposedLesson]] = defaultdict(dict)
    for lesson in lessons:
        if not lesson.is_free_prose:  # then it is a fix
            for word in words.keywords(lesson.good) - words.keywords(lesson.bad):
                by_word[word].setdefault(lesson.identity, lesson)
    return {word: list(by_identity.values()) for word, by_identity in by_word.items()}


def _described_fixes(
    comment: ReviewComment, lessons_by_word: dict[str, list[ProposedLesson]]
) -> Iterator[ProposedLesson]:
    """Yield the lessons whose fix a comment asks for in words. `lessons_by_word` is from `_index_by_added_word`."""
    for old, new in _replacements(comment):
        for word in sorted(words.keywords(new)):
            for lesson in lessons_by_word.get(word, ()):
                if _is_change_of(lesson, old, new):
                    yield lesson


def _suggested_fixes(comment: ReviewComment) -> Iterator[ProposedLesson]:
    """Yield a lesson for each line that a comment's suggested code changes, if the change is a recognised fix."""
    if not comment.suggestion:
        return
    for old, new in lines.changed(old_text=comment.code, new_text=comment.suggestion):
        if fix := fixes.from_changed_line(comment.path, old, new):
            yield fix


def _replacements(comment: ReviewComment) -> Iterator[tuple[str, str]]:
    """Yield the old and the new code of each replacement that a comment's words may ask for."""
    for sentence in prose.sentences(comment.prose):
        request = identifiers.requested(sentence)
        for new in request.wanted:
            # "Use `b`" does not say what `b` replaces, so every name in the commented lines is tried.
            for old in request.rejected or NAME.findall(comment.code):
                yield old, new


def _is_change_of(lesson: ProposedLesson, old: str, new: str) -> bool:
    """True if replacing `old` by `new` turns the lesson's bad example into its good one.

    People write `load()` for a call with any arguments, so `old` and `new` are also tried without the `()`.
    """
    as_written = lesson.bad.replace(old, new)
    as_names = lesson.bad.replace(old.removesuffix("()"), new.removesuffix("()"))
    return lesson.good in (as_written, as_names)
