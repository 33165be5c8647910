"""The `[grep]` kind: text that matches a regular expression."""

import re
from collections.abc import Iterator

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit
from tacitlint.core.schema import ANY_TEXT, TEXT, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import Check
from tacitlint.lint.fix.replacement import Capture, Replacement, Span
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import text_search, unless
from tacitlint.lint.source import Source

_KEYS = {
    "regex": Key(TEXT, "A Python regular expression.", required=True),
    **text_search.KEYS,
    "fix": Key(ANY_TEXT, r"What replaces a match. `\1` and `\g<name>` stand for its groups."),
}

# In a fix, `\g<name>` and `\1` are groups. `\101` is a character in octal, and `\\1` a backslash and a digit.
_ESCAPE = r"(?s)\\(?:g<(?P<name>\w+)>|[0-7]{3}|(?P<number>[1-9]\d?)|.)"


class Spec(text_search.Spec):
    regex: str
    fix: str | None


class Grep(Kind):
    summary = "Text that matches a regular expression."
    keys = _KEYS

    def compile(self, table: Table) -> Compiled:
        regexes.validate(table["regex"], "regex")
        compiled = text_search.compile_table(table, prefilter_regex=table["regex"])
        if table["fix"]:
            _validate_fix(table["regex"], table["fix"])
        return compiled

    def depends_on_language(self, check: Check) -> bool:
        return bool(check.grammars) or text_search.tells_regions_apart(check.spec)

    def find_in_source(self, check: Check, source: Source) -> Iterator[Hit]:
        spec: Spec = check.spec
        # The search skips lines that lack these literals as written, which would be wrong if case is ignored.
        needs = None if check.folds_case else check.needs
        for occurrence in text_search.search(spec["regex"], spec, source, spec["where"], needs):
            fix = None if spec["fix"] is None else _expand(spec["fix"], occurrence)
            # `is_identified_by_line`: the match may be a mere word, so its whole line identifies the finding.
            hit = Hit(occurrence.start, occurrence.end, is_identified_by_line=True, fix=fix)
            if not unless.allows(spec, source, hit, spec["ignore_case"]):
                yield hit


def _expand(fix: str, occurrence: text_search.Occurrence) -> Replacement | None:
    """Return the fix with the match's groups filled in, and each group's span in the file and in the new text.

    Return None if the fix would drop code that the regex matched by accident. That is assumed if the fix uses
    no group, and the match runs past the end of a call, as `f.*;` does in `f(a); g();`.
    """
    from tacitlint.lint.fix import loose_regexes  # noqa: PLC0415 (slow to import, and most checks have no fix)

    match = occurrence.match
    captures = []
    for escape in re.finditer(_ESCAPE, fix):
        name = escape["name"] or escape["number"]
        if not name:  # an escape such as `\n`
            continue
        group = int(name) if name.isdecimal() else name
        if not match[group]:  # it is empty, or took no part in the match
            continue
        group_span = Span(*match.span(group)).trimmed(match.string)
        # The match's offsets may be within one line, while the occurrence's are in the file.
        in_file = group_span.shifted(occurrence.start - match.start())
        new_text_before_group = match.expand(fix[: escape.start()])
        in_new_text = group_span.shifted(len(new_text_before_group) - match.start(group))
        captures.append(Capture(origin=in_file, place=in_new_text))
    if not captures and loose_regexes.runs_past_call(match):
        return None
    return Replacement(Edit(occurrence.start, occurrence.end, match.expand(fix)), tuple(captures))


def _validate_fix(regex: str, fix: str) -> None:
    """Raise a UserError if the fix has a bad escape, or names a group that the regex lacks."""
    try:
        re.sub(regex, fix, "")  # this parses the replacement even if nothing matches
    except (re.error, IndexError) as error:
        raise UserError(rf"`fix` is not a valid replacement: {error}. Write `\\` for a backslash.") from error


KIND = Grep()
