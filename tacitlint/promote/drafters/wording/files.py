"""Checks about files: those that change together, protected ones, and names left behind."""

import re

from tacitlint.core.schema import Table
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording.clauses import Clause

_BY_HAND = re.compile(r"hand|manual|direct|generat|produc|\.(?:gen|pb)\.|lock|手动|直接|生成", re.IGNORECASE)


def follows(clause: Clause, context: LessonContext) -> Table:
    return _cochange(_globs(clause.things, context), _globs(clause.parts, context), context)


def together(clause: Clause, context: LessonContext) -> Table:
    paths = _globs(clause.places, context)
    if len(paths) < 2:
        raise Decline("it does not say with what the file changes")
    table = _cochange(paths, paths, context)
    if len(paths) > 2:
        table["cochange"]["all"] = True
    return table


def protected(clause: Clause, context: LessonContext) -> Table:
    """A generated file does change, by its generator, so only an edit by hand is refused."""
    paths, lesson = _globs(clause.places, context), context.lesson
    if "migrat" in " ".join(paths).lower():
        raise Decline("it may mean only the migrations that exist, and not new ones")
    table = {"by_hand": True} if _BY_HAND.search(" ".join([lesson.text, *lesson.titles])) else {}
    return {"paths": paths, "bad": [_example(paths[0], context)], "good": ["README"], "path": table}


def leftover(clause: Clause, context: LessonContext) -> Table:
    return {"leftover": {}}


def _cochange(paths: list[str], partners: list[str], context: LessonContext) -> Table:
    changed = _example(paths[0], context)
    return {
        "paths": paths,
        "bad": [{changed: "changed"}],
        "good": [dict.fromkeys([changed, *(_example(glob, context) for glob in partners)], "changed")],
        "cochange": {"with": scope.under(context.lesson.folder, partners)},
    }


def _globs(spans: list[str], context: LessonContext) -> list[str]:
    for span in spans:
        if not vocabulary.is_place(span):
            raise Decline(f"`{span}` is not plainly a file or a folder")
    return list(map(context.glob, spans))


def _example(glob: str, context: LessonContext) -> str:
    return scope.example_path(scope.under(context.lesson.folder, [glob])[0])
