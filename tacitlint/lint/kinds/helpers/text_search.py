"""Searching a file with a regex, which `[grep]` and `[require]` do in the same way."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tacitlint.core.errors import UserError
from tacitlint.core.schema import FLAG, TEXTS, Key, Table
from tacitlint.lint import prefilter, regexes
from tacitlint.lint.kinds.base import Compiled
from tacitlint.lint.kinds.helpers import unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages

_ANYWHERE = "anywhere"
# Finding the line that holds a literal costs about as much as running the regex on this many lines.
_LINES_PER_LOOK_UP = 4

KEYS = {
    "where": Key(
        TEXTS, "Where a match must start.", _ANYWHERE, choices=(_ANYWHERE, "code", "comments", "strings")
    ),
    "ignore_case": Key(FLAG, "Match without regard to case.", False),
    "multiline": Key(FLAG, "Search the whole text at once, so that a match may span lines.", False),
    "language": Key(TEXTS, "Look only at files in these languages."),
    **unless.KEYS,
}


class Spec(unless.Spec):
    where: list[str]
    ignore_case: bool
    multiline: bool


class Occurrence(NamedTuple):
    """A regex match. `start` and `end` are offsets in the whole text, while `match`'s may be within one line."""

    start: int
    end: int
    match: re.Match[str]


def compile_table(table: Table, prefilter_regex: str) -> Compiled:
    """Validate and compile a check's `[grep]` or `[require]` table.

    The check can fire only on a text that matches `prefilter_regex`. The literal strings in that regex become
    `needs`, and a text that lacks them is skipped without a search.
    """
    regexes.validate_keys(table, unless.KEYS)
    for name in table["language"]:
        is_known = languages.canonical(name) in languages.GRAMMAR_OF_SUFFIX.values()
        if not is_known:
            raise UserError(f"`language` {name!r} is not known. Name the files in `paths` instead.")
    return Compiled(
        table,
        grammars=languages.grammar_by_suffix(table["language"]),
        needs=regexes.needs(prefilter_regex),
        folds_case=table["ignore_case"] or regexes.ignores_case(prefilter_regex),
    )


def tells_regions_apart(spec: Spec) -> bool:
    """True if `where` names code, comments or strings, which only a parser can tell apart."""
    return spec["where"] != [_ANYWHERE]


def search(
    regex: str, spec: Spec, source: Source, where: list[str], needs: prefilter.Needs | None = None
) -> Iterator[Occurrence]:
    """Yield the matches that start in one of the regions in `where`, such as "code" or "comments".

    Of `spec`, only `ignore_case` and `multiline` are used. `needs` are groups of literal strings, such
    that every match holds one of each group, in the same case. They only speed up a search line by line.
    """
    flags = re.MULTILINE
    if spec["ignore_case"]:
        flags |= re.IGNORECASE
    pattern = re.compile(regex, flags)
    if spec["multiline"]:
        occurrences = _in_whole_text(pattern, source)
    else:
        occurrences = _line_by_line(pattern, source, _lines_to_search(source, needs))
    for occurrence in occurrences:
        if _ANYWHERE in where or source.region(_first_visible_offset(occurrence)) in where:
            yield occurrence


def _in_whole_text(pattern: re.Pattern[str], source: Source) -> Iterator[Occurrence]:
    for match in pattern.finditer(source.text):
        yield Occurrence(match.start(), match.end(), match)


def _lines_to_search(source: Source, needs: prefilter.Needs | None) -> Iterable[int]:
    """Return the indexes of the lines that may hold a match, in order.

    These are the lines with a literal from the rarest group of `needs`. If there are no `needs`, or those
    literals are so common that searching every line is faster, return all the lines.
    """
    line_count = len(source.lines)
    if not source.lines[-1]:  # the empty string after the final newline is not a line
        line_count -= 1
    if needs:
        limit = line_count // _LINES_PER_LOOK_UP
        offsets = prefilter.offsets_of_rarest_literals(needs, source.text, limit)
        if offsets is not None:  # the dict drops the repeats of a line with several literals
            return dict.fromkeys(source.position(offset).line - 1 for offset in offsets)
    return range(line_count)


def _line_by_line(pattern: re.Pattern[str], source: Source, indexes: Iterable[int]) -> Iterator[Occurrence]:
    for index in indexes:
        line = source.lines[index]
        if pattern.search(line):  # much cheaper than `finditer` on the many lines with no match
            line_start = source.line_starts[index]
            for match in pattern.finditer(line):
                yield Occurrence(line_start + match.start(), line_start + match.end(), match)


def _first_visible_offset(occurrence: Occurrence) -> int:
    """Return the offset of a match's first character that is not white space.

    A match may start in the indent before a comment, and the indent would count as code.
    """
    text = occurrence.match[0]
    if text.isspace():
        return occurrence.start
    leading_space = len(text) - len(text.lstrip())
    return occurrence.start + leading_space
