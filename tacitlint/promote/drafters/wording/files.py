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
    r"\b(?:hand|manual(?:ly)?|direct(?:ly)?|produce[sd]?)\b|\block|generat|\.(?:gen|pb)\.|手动|直接|生成",
    re.IGNORECASE,
)
_UNRELATED_FILE = "README"  # the good example of a `[path]` check: a file that it should not cover


def one_way_cochange(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "when `A` changes, update `B`"."""
    paths = _globs(clause.subjects, context)  # `A`
    partners = _globs(clause.requirements, context)  # `B`
    return _cochange(paths, partners, context)


def mutual_cochange(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "keep `A` and `B` in sync"."""
    paths = _globs(clause.places, context)
    if len(paths) < 2:
        raise Decline("it does not say with what the file changes")
    table = _cochange(paths, partners=paths, context=context)
    # With more than two files, a change to one requires a change to all the others.
    if len(paths) > 2:
        table["cochange"]["all"] = True
    return table


def protected_paths(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "never edit `dir/`".

    If the files seem to be generated, the check refuses only edits by hand, since the generator must still change
    the files. Raises Decline for migrations, where new files must be allowed.
    """
    paths = _globs(clause.places, context)
    is_about_migrations = "migrat" in " ".join(paths).lower()
    if is_about_migrations:
        raise Decline("it may mean only the migrations that exist, and not new ones")
    lesson = context.lesson
    if _ONLY_BY_HAND.search(" ".join([lesson.text, *lesson.titles])):
        return _path_table(paths, {"by_hand": True}, context)
    return _path_table(paths, {}, context)  # an empty `[path]` table refuses every change


def forbidden_paths(places: list[str], context: LessonContext) -> Table:
    """Return the check for "never commit `.env`"."""
    # `misplaced` says that no file may exist at these paths.
    return _path_table(_globs(places, context), {"misplaced": True}, context)


def leftover_names(clause: Clause, context: LessonContext) -> Table:
    """Return the check for "after a rename, search the repository".

    A `[leftover]` check needs no settings. The parameters are unused: `drafter` passes them to every such function.
    """
    return {"leftover": {}}


def _path_table(paths: list[str], spec: Table, context: LessonContext) -> Table:
    """Return a check on `paths` whose `[path]` table is `spec`. Its examples are paths too."""
    return {
        "paths": paths,
        "bad": [_example_path(paths[0], context)],
        "good": [_UNRELATED_FILE],
        "path": spec,
    }


def _cochange(paths: list[str], partners: list[str], context: LessonContext) -> Table:
    """Return a check that a change to one of `paths` comes with a change to one of `partners`."""
    # Each example is a change, as a map from each path to its new text.
    alone = {_example_path(paths[0], context): "changed"}
    with_partners = alone | {_example_path(glob, context): "changed" for glob in partners}
    return {
        "paths": paths,
        "bad": [alone],
        "good": [with_partners],
        # The globs start at the lesson's folder, but a check needs them from the repository's root. Compiling
        # the draft converts only `paths`, so convert `with` here.
        "cochange": {"with": scope.from_root(context.lesson.folder, partners)},
    }


def _globs(spans: list[str], context: LessonContext) -> list[str]:
    """Return a glob for each code span. Raises Decline if one is not a path."""
    for span in spans:
        if not vocabulary.looks_like_path(span):
            raise Decline(f"`{span}` is not plainly a file or a folder")
    return [context.glob(span) for span in spans]


def _example_path(glob: str, context: LessonContext) -> str:
    """Return a path, from the repository's root, that one of the lesson's globs covers."""
    globs_from_root = scope.from_root(context.lesson.folder, [glob])  # `glob` starts at the lesson's folder
    if glob.endswith("/**"):
        # The glob is a whole folder, but the lesson may apply to only some files, such as `*.py`. Pick such a file.
        globs_from_root = scope.intersect(context.lesson.scope, globs_from_root)
    return scope.example_path(globs_from_root[0])
