"""A file that lacks something."""

from collections.abc import Iterator

from tacitlint.core.schema import TEXT, Key, Table
from tacitlint.lint.check import Check
from tacitlint.lint.kinds import Compiled, Hit, grep
from tacitlint.lint.source import Source

KEYS = {
    "regex": Key(TEXT, "What every file in scope must hold.", required=True),
    "when": Key(TEXT, "A regex: only files that hold it need `regex`. Comments do not count."),
    **grep.SEARCH_KEYS,
}


def compile(table: Table) -> Compiled:
    return grep.compile_search(table, ("regex", "when"), needed="when")


def find(check: Check, source: Source) -> Iterator[Hit]:
    spec = check.spec
    if not source.text.strip() or any(grep.search(spec["regex"], spec, source)):
        return
    if not spec["when"]:
        yield Hit(detail=f"nothing in the file matches `{spec['regex']}`")
    elif trigger := next(grep.search(spec["when"], spec | {"where": ["code", "strings"]}, source), None):
        cause = f"line {source.position(trigger[0])[0]} has `{trigger[1][0][:60]}`"
        yield Hit(detail=f"{cause}, but nothing in the file matches `{spec['regex']}`")
