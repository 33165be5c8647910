"""Find the library's ready-made checks that may enforce a lesson.

A check is "near" a lesson if the lesson has one of the phrases that the library lists for the check, such as
"force push" in "Never force push".
"""

from tacitlint.library import nearest
from tacitlint.library.catalog import LibraryCheck
from tacitlint.lint.syntax import languages
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.repository import Repository


def near_checks(lesson: Lesson, repository: Repository) -> list[LibraryCheck]:
    """Return the library's checks that are near a lesson.

    A check for certain languages is left out unless the lesson applies to a file in one of those languages.
    """
    checks = nearest.for_rule(lesson.text, lesson.titles)
    if not checks:  # saves listing the files
        return []
    suffixes = {languages.suffix(path) for path in repository.covered_by(lesson.scope)}
    return [check for check in checks if _suits_any_suffix(check, suffixes)]


def _suits_any_suffix(check: LibraryCheck, suffixes: set[str]) -> bool:
    """True if the check is for the language of at least one of these file suffixes, or for every language."""
    if not check.languages:
        return True
    return any(suffix in suffixes for suffix in languages.grammar_by_suffix(check.languages))
