"""The `[require]` kind: a file that lacks something.

Each file in scope must match `regex`. With `when`, that applies only to a file that matches `when`, and such a
match is called a trigger.
"""

from collections.abc import Iterator

from tacitlint.core.errors import UserError
from tacitlint.core.schema import TEXT, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import Check
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import text_search, unless
from tacitlint.lint.source import Source

_KEYS = {
    "regex": Key(TEXT, "What every file in scope must hold.", required=True),
    "when": Key(TEXT, "A regex: only files that hold it need `regex`. Comments do not count."),
    **text_search.KEYS,
}
_QUOTED_CHARACTERS = 60  # how much of the match of `when` a finding quotes


class Spec(text_search.Spec):
    regex: str
    when: str | None


class Require(Kind):
    summary = "A file that lacks something."
    keys = _KEYS
    finds_absence = True

    def compile(self, table: Table) -> Compiled:
        if not table["when"] and any(table[key] for key in unless.KEYS):
            raise UserError("`unless` and `unless_above` apply to the lines that `when` matches. Add `when`.")
        regexes.validate_keys(table, ["regex", "when"])
        # A file that cannot match `prefilter_regex` is skipped. Without `when`, no file may be skipped, so
        # the empty regex is used, which matches every file.
        return text_search.compile_table(table, prefilter_regex=table["when"] or "")

    def depends_on_language(self, check: Check) -> bool:
        return bool(check.grammars) or text_search.tells_regions_apart(check.spec)

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        spec: Spec = check.spec
        if not source.text.strip():  # an empty file, such as `__init__.py`, needs nothing
            return
        if any(text_search.search(spec["regex"], spec, source, spec["where"])):
            return
        complaint = f"nothing in the file matches `{spec['regex']}`"
        if not spec["when"]:
            yield Hit(detail=complaint)
        elif trigger := _first_trigger(spec["when"], spec, source):
            line = source.position(trigger.start).line
            quoted = trigger.match.group()[:_QUOTED_CHARACTERS]
            yield Hit(detail=f"line {line} has `{quoted}`, but {complaint}")


def _first_trigger(when: str, spec: Spec, source: Source) -> text_search.Occurrence | None:
    """Return the first match of `when` that is outside comments and is not excused by `unless`, or None."""
    for occurrence in text_search.search(when, spec, source, where=["code", "strings"]):
        # With `is_identified_by_line`, `unless` is looked for only on the line where the match starts.
        hit = Hit(occurrence.start, occurrence.end, is_identified_by_line=True)
        if not unless.allows(spec, source, hit, spec["ignore_case"]):
            return occurrence
    return None


KIND = Require()
