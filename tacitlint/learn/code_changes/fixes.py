"""Turn the change of one line into a lesson, if it is a small fix to the project's code."""

import functools
import re

from tacitlint.core import globs, redact
from tacitlint.learn.code_changes import fix_shapes
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.lint.syntax import comments, languages
from tacitlint.promote import scope
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.repository import PROGRAMMING

# A path such as `vendor/a.go`, `src/__fixtures__/a.js` or `app.min.js`.
_VENDORED_OR_GENERATED = re.compile(
    r"(?:^|/)(?:vendor|third_party|node_modules|dist|generated|_*fixtures?_*|testdata)/|\.(?:min|pb|gen)\.\w+$"
)


def language_of(path: str) -> str:
    """Return the language of a file as a code fence names it, or "" if it is unknown."""
    grammar = languages.GRAMMAR_OF_SUFFIX.get(languages.suffix(path), "")
    return "typescript" if grammar == "tsx" else grammar  # TSX has its own grammar, but is the same language


def from_changed_line(path: str, old_line: str, new_line: str) -> ProposedLesson | None:
    """Return the lesson in the change from `old_line` to `new_line`, or None if it teaches nothing."""
    language = language_of(path)
    if language not in PROGRAMMING or _VENDORED_OR_GENERATED.search(path):
        return None
    if redact.MASK in old_line + new_line:  # a secret was masked, so the line is not the real code
        return None
    if comments.is_comment_line(old_line) or comments.is_comment_line(new_line):
        return None
    fix = fix_shapes.recognise(old_line, new_line, language)
    if fix is None:
        return None
    check = fix.check
    is_wrong_anywhere = vocabulary.is_discouraged(fix.subject.removesuffix("()"), language)
    if not is_wrong_anywhere and globs.covers(_test_scope(), path):
        # A fix in a test may hold only for tests, as when `t.Setenv` replaces `os.Setenv`.
        check = check | {"paths": scope.TESTS}
    return ProposedLesson(
        fix.text, fix.subject, old_line, new_line, language, check=check, new_name=fix.new_name
    )


def reverse_identity(lesson: ProposedLesson) -> str:
    """Return the identity of the lesson in the opposite change, or "" if that change teaches nothing."""
    opposite = fix_shapes.recognise(old_line=lesson.good, new_line=lesson.bad, language=lesson.language)
    return opposite.text if opposite else ""  # the identity of a fix is its text


@functools.cache
def _test_scope() -> globs.Scope:
    return globs.compile_scope(scope.TESTS)
