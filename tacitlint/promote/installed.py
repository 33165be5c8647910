"""The checks that a project has now, as `sync` and `promote` need to know them."""

from dataclasses import dataclass

from tacitlint.core import words
from tacitlint.core.project import Project
from tacitlint.lint import load_checks
from tacitlint.lint.check import Check
from tacitlint.promote import message
from tacitlint.promote.lesson import Lesson


@dataclass(frozen=True)
class Installed:
    file: str
    text: str
    check: Check | None  # None if the file does not load


def read(project: Project) -> dict[str, Installed]:
    """Return every check file by its id, switched off and broken ones too."""
    checks = {check.id: check for check in load_checks.load(project, even_off=True).checks}
    return {
        name: Installed(file, data.decode("utf-8", "surrogateescape"), checks.get(name))
        for name, (file, data) in load_checks.read_by_id(project).items()
    }


def are_twins(one: Check, other: Check) -> bool:
    """True if two checks find the same, so that the second would report each mistake twice."""
    return (one.kind, one.spec, one.paths) == (other.kind, other.spec, other.paths)


def is_drafted_from(check: Check, lesson: Lesson) -> bool:
    """True if the check was made from the lesson as it stands now."""
    if check.lesson:
        return check.lesson == lesson.digest
    # A check without a digest has its lesson's sentence as its message, after any lead-in.
    said, wanted = words.tokens(check.message), words.tokens(message.summary(lesson.text))
    has_scope = check.kind == "command" or set(lesson.paths) <= set(check.paths)
    return bool(wanted) and said[-len(wanted) :] == wanted and has_scope
