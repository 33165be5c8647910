"""Checks for "`X` needs `Z`": a flag, a keyword, an attribute, a longer form, or a text in each file."""

import re

from tacitlint.core.schema import Table
from tacitlint.lint.syntax import languages
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import banned_code, banned_command, vocabulary
from tacitlint.promote.drafters.grep.posix_regex import fixed
from tacitlint.promote.drafters.lesson_context import LessonContext
from tacitlint.promote.drafters.wording.clauses import Clause

_KEYWORD = re.compile(r"([a-z_]+)(?: ?= ?(.*))?")
_ATTRIBUTE = re.compile(r'([a-z][\w-]*)(?:="([\w -]*)")?')


def argument(clause: Clause, context: LessonContext) -> Table:
    if len(clause.parts) > 1:
        raise Decline("it names several companions, and not whether one is enough")
    part = clause.parts[0]
    if vocabulary.is_flag(part) or (clause.verb == "run" and all(map(vocabulary.is_command, clause.things))):
        commands = list(map(banned_command.without_placeholders, clause.things))
        return {
            "bad": commands,
            "good": [f"{commands[0]} {part}"],
            "command": {"match": commands, "require": part},
        }
    table = _attribute(clause.things, part) or _keyword(clause.things, part, context)
    if table is None:
        raise Decline(f"where `{part}` must stand cannot be told from its spelling")
    return table


def _keyword(things: list[str], part: str, context: LessonContext) -> Table | None:
    keyword = _KEYWORD.fullmatch(part)
    if not keyword or not context.may_be_python:
        return None
    calls = []
    for name in (re.sub(r"\(.*\)$", "", thing) for thing in things):
        known = context.python_names(name)
        if not known and keyword[2] is not None and re.fullmatch(r"[a-z_]+(\.\w+)*", name):
            known = [name if "." in name else f"*.{name}"]  # the `=` tells that it is Python's
        if not known:
            return None
        calls += known
    # Only a switch must have its very value: "utf8" will do for "utf-8".
    required = f"{keyword[1]}={keyword[2]}" if keyword[2] in ("True", "False") else keyword[1]
    written = calls[0].replace("*", "value")
    return {
        "bad": [f"{written}(value)"],
        "good": [f"{written}(value, {keyword[1]}={keyword[2] or '...'})"],
        "python": {"call": calls, "require_keyword": required},
    }


def _attribute(things: list[str], part: str) -> Table | None:
    """Return a check for a JSX tag, or one with a given attribute, that lacks another attribute."""
    tag, given = re.fullmatch(r"<([\w.]+) ?/?>", things[0]), _ATTRIBUTE.fullmatch(things[0])
    wanted = _ATTRIBUTE.fullmatch(part.rstrip("="))
    if not wanted or len(things) > 1:
        return None
    if tag:
        opening, marks = tag[1], {"field": "name", "regex": f"^{re.escape(tag[1])}$"}
    elif given and given[2]:
        opening, marks = f"a {things[0]}", {"regex": f"^{given[1]}=.{given[2]}.$"}
    else:
        return None
    rule = {
        "any": [{"kind": "jsx_opening_element"}, {"kind": "jsx_self_closing_element"}],
        "has": marks,
        "not": {"has": {"regex": rf"^{wanted[1]}(=|$)|^\{{\.\.\."}},  # a spread may bring it
    }
    return {
        "bad": [f"<{opening} />"],
        "good": [f'<{opening} {wanted[1]}="{wanted[2] or "..."}" />'],
        "pattern": {"language": ["javascript", "tsx"], "rule": rule},
    }


def longer_form(clause: Clause, context: LessonContext) -> Table:
    """Return a check for a directive in a comment that does not go on as the lesson's example does."""
    bare, whole = clause.bad[0], clause.good[0]
    comment = re.fullmatch(r"(#|//) ?(?!\[)(.+)", bare)
    rest = re.match(r"\s*([:=(\[]|--|(?=\w))", whole.removeprefix(bare)) if whole.startswith(bare) else None
    if not (comment and rest):
        raise Decline(f"`{whole}` is no longer form of a comment `{bare}`")
    goes_on = fixed(rest[1]) or r"\w"
    regex = rf"{comment[1]}\s*{banned_code.token_regex(comment[2])}(?![\w-])(?!\s*{goes_on})"
    language = ["python"] if comment[1] == "#" else context.languages
    return {
        "bad": [bare],
        "good": [whole],
        "grep": {"regex": regex, "where": "comments", "language": language},
    }


def in_each_file(clause: Clause, context: LessonContext) -> Table:
    part = clause.parts[0]
    if not all(map(vocabulary.is_place, clause.places)) or vocabulary.is_place(part) or clause.parts[1:]:
        raise Decline("it does not name one text that each file must hold")
    paths = [*map(context.glob, clause.places), "!*.{md,rst,txt}", "!.*"]
    if any(languages.suffix(place) in (".md", ".rst", ".txt") for place in clause.places):
        paths = scope.included(paths)
    path = scope.example_path(context.lesson.folder + paths[0], "example")
    table = {"regex": banned_code.token_regex(part)}
    return {"paths": paths, "bad": [{path: "example"}], "good": [part], "require": table}
