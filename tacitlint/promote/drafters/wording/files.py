"""Checks about files: files that change together, protected files, and old names left after a rename."""

import re

from tacitlint.core.schema import Table
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording.clauses import Clause

# Signs that the protected files are generated.
_ONLY_BY_HAND = re.compile(
    r"\b(?:hand|manually|directly|produce[sd]?)\b|\block|generat|\.(?:gen|pb)\.|手动|直接|生成", re.IGNORECASE
)
_UNRELATED_FILE = "README"


def one_way_cochange(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "when `A` changes, update `B`"."""
    return _cochange(_globs(clause.subjects, context), _globs(clause.requirements, context), context)


def mutual_cochange(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "keep `A` and `B` in sync"."""
    paths = _globs(clause.places, context)
    if len(paths) < 2:
        raise Decline("it does not say with what the file changes")
    table = _cochange(paths, paths, context)
    # With more than two files, a change to one requires a change to all the others.
    if len(paths) > 2:
        table["cochange"]["all"] = True
    return table


def protected_paths(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "never edit `dir/`".

    If the files seem to be generated, it refuses only edits by hand, since the generator must change them.
    """
    paths = _globs(clause.places, context)
    if "migrat" in " ".join(paths).lower():
        raise Decline("it may mean only the migrations that exist, and not new ones")
    lesson = context.lesson
    if _ONLY_BY_HAND.search(" ".join([lesson.text, *lesson.titles])):
        return _path_table(paths, {"by_hand": True}, context)
    return _path_table(paths, {}, context)


def forbidden_paths(places: list[str], context: LessonContext) -> Table:
    """Return the check for "never commit `.env`"."""
    return _path_table(_globs(places, context), {"misplaced": True}, context)


def leftover_names(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "after a rename, search the repository"."""
    return {"leftover": {}}


def _path_table(paths: list[str], spec: Table, context: LessonContext) -> Table:
    return {
        "paths": paths,
        "bad": [_example_path(paths[0], context)],
        "good": [_UNRELATED_FILE],
        "path": spec,
    }


def _cochange(paths: list[str], partners: list[str], context: LessonContext) -> Table:
    alone = {_example_path(paths[0], context): "changed"}
    with_partners = alone | {_example_path(glob, context): "changed" for glob in partners}
    return {
        "paths": paths,
        "bad": [alone],
        "good": [with_partners],
        "cochange": {"with": scope.under(context.lesson.folder, partners)},
    }


def _globs(spans: list[str], context: LessonContext) -> list[str]:
    for span in spans:
        if not vocabulary.is_place(span):
            raise Decline(f"`{span}` is not plainly a file or a folder")
    return [context.glob(span) for span in spans]


def _example_path(glob: str, context: LessonContext) -> str:
    """Return a path, from the repository's root, that one of the lesson's globs covers."""
    from_root = scope.under(context.lesson.folder, [glob])
    return scope.example_path(from_root[0])
