"""A file that lacks something."""

from collections.abc import Iterator

from tacitlint.core.errors import UserError
from tacitlint.core.schema import TEXT, Key, Table
from tacitlint.lint.check import Check
from tacitlint.lint.kinds import Compiled, Hit, grep, unless
from tacitlint.lint.source import Source

KEYS = {
    "regex": Key(TEXT, "What every file in scope must hold.", required=True),
    "when": Key(TEXT, "A regex: only files that hold it need `regex`. Comments do not count."),
    **grep.SEARCH_KEYS,
    **unless.KEYS,
}


def compile(table: Table) -> Compiled:
    if not table["when"] and any(table[key] for key in unless.KEYS):
        raise UserError("`unless` and `unless_above` apply to the lines that `when` matches. Add `when`.")
    return grep.compile_search(table, ("regex", "when", *unless.KEYS), needed="when")


def find(check: Check, source: Source) -> Iterator[Hit]:
    spec = check.spec
    if not source.text.strip() or any(grep.search(spec["regex"], spec, source)):
        return
    if not spec["when"]:
        yield Hit(detail=f"nothing in the file matches `{spec['regex']}`")
        return
    for start, trigger in grep.search(spec["when"], spec | {"where": ["code", "strings"]}, source):
        if not unless.excuses(spec, source, Hit(start, start, is_token=True)):
            cause = f"line {source.position(start)[0]} has `{trigger[0][:60]}`"
            yield Hit(detail=f"{cause}, but nothing in the file matches `{spec['regex']}`")
            return
