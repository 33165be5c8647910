"""Tell a rename from a fix. Both replace a name, but after a rename nobody can make the mistake again.

Each of three signs shows a rename:
- the session that made the change also replaced the old name's definition (`removed_definitions`);
- the old name is in no line of the project's code (`has_left_the_project`);
- the project defines the new name, and the old one nowhere else (`is_redefined`).

`session_fixes` tests the first two, before the evidence is stored. `ban_evidence` tests the third, for any source.
"""

import re
from collections.abc import Iterator

from tacitlint.core import files
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.learn.code_changes import definitions, fixes
from tacitlint.learn.code_changes.definitions import Definition
from tacitlint.learn.observing.sessions import ObservedSession
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.lint.syntax import comments
from tacitlint.promote.drafters import vocabulary

_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*")
_LIBRARY_NAMES = vocabulary.NAMESPACES | vocabulary.PYTHON_BUILTINS | vocabulary.JAVASCRIPT_GLOBALS


def removed_definitions(session: ObservedSession) -> set[str]:
    """Return the names whose definition the session replaced with something else."""
    names: set[str] = set()
    for step in session.steps:
        for old, new in step.changes:
            names |= definitions.names_in(old) - definitions.names_in(new)
    return names


def replaced_names(fix: ProposedLesson) -> set[str]:
    """Return the names in the replaced code (`fix.subject`) that the fixed line (`fix.good`) no longer has.

    Return none if the replaced code is from a well-known library, since a project cannot rename that.
    """
    first_name = fix.subject.partition(".")[0].removesuffix("()")
    if first_name in _LIBRARY_NAMES:
        return set()
    return set(_IDENTIFIER.findall(fix.subject)) - set(_IDENTIFIER.findall(fix.good))


def has_left_the_project(fix: ProposedLesson, project: Project) -> bool:
    """True if a name that the fix replaces is gone from the project's code, apparently because it was renamed.

    A library's function is also gone once all its calls have been fixed, and that is no rename. So return False if
    the fix brings in a name from a library. Outside a git repository, always return False.
    """
    if not project.git_dir:
        return False
    if all(_is_in_code(name, fix.language, project) for name in replaced_names(fix)):
        return False
    new_names = set(_IDENTIFIER.findall(fix.good)) - set(_IDENTIFIER.findall(fix.bad))
    return not any(_is_from_a_library(name, fix.language, project) for name in new_names)


def is_redefined(old_definitions: list[Definition], new_definitions: list[Definition]) -> bool:
    """True if the project defines the new name, and has no separate definition of the old name.

    After a move, such as from `a.load` to `b.load`, both names lead to the same definitions of `load`.
    """
    return bool(new_definitions) and old_definitions in ([], new_definitions)


def _is_in_code(name: str, language: str, project: Project) -> bool:
    return any(_lines_with(name, language, project))


def _is_from_a_library(name: str, language: str, project: Project) -> bool:
    """True if the project uses the name, but does not define it."""
    lines = list(_lines_with(name, language, project))
    return bool(lines) and not any(name in definitions.names_in(line) for line in lines)


def _lines_with(name: str, language: str, project: Project) -> Iterator[str]:
    """Yield the lines of code that have the name, from the working tree's files in that language."""
    for path in Git(project.root).grep_working_tree([name], pathspecs=[]):
        if fixes.language_of(path) != language:
            continue
        for line in (files.read_source(project.path(path)) or "").split("\n"):
            if name in line and name in _IDENTIFIER.findall(line) and not comments.is_comment_line(line):
                yield line.strip()
