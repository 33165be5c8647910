"""Text that matches a regular expression."""

import re
from collections.abc import Iterator

from tacitlint.core.errors import UserError
from tacitlint.core.finding import Edit
from tacitlint.core.schema import ANY_TEXT, FLAG, TEXT, TEXTS, Key, Table
from tacitlint.lint import regexes
from tacitlint.lint.check import Check
from tacitlint.lint.kinds import Compiled, Hit, unless
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import languages

SEARCH_KEYS = {
    "where": Key(
        TEXTS, "Where a match must start.", "anywhere", choices=("anywhere", "code", "comments", "strings")
    ),
    "ignore_case": Key(FLAG, "Match without regard to case.", False),
    "multiline": Key(FLAG, "Search the whole text at once, so that a match may span lines.", False),
    "language": Key(TEXTS, "Look only at files in these languages."),
}
KEYS = {
    "regex": Key(TEXT, "A Python regular expression.", required=True),
    **SEARCH_KEYS,
    **unless.KEYS,
    "fix": Key(ANY_TEXT, r"What replaces a match. `\1` and `\g<name>` stand for its groups."),
}


def compile(table: Table) -> Compiled:
    compiled = compile_search(table, ("regex", *unless.KEYS), needed="regex")
    try:
        re.sub(table["regex"], table["fix"] or "", "")
    except (re.error, IndexError) as error:
        raise UserError(rf"`fix` is no valid replacement: {error}. Write `\\` for a backslash.") from error
    return compiled


def compile_search(table: Table, regex_keys: tuple[str, ...], needed: str) -> Compiled:
    for key in regex_keys:
        regexes.validate(table[key] or "", key)
    for name in table["language"]:
        if languages.canonical(name) not in languages.GRAMMAR_OF_SUFFIX.values():
            raise UserError(f"`language` {name!r} is not known. Name the files in `paths` instead.")
    regex = table[needed] or ""
    return Compiled(
        table,
        grammars=languages.grammars(table["language"]),
        needs=regexes.needs(regex),
        folds_case=table["ignore_case"] or regexes.ignores_case(regex),
    )


def find(check: Check, source: Source) -> Iterator[Hit]:
    for start, found in search(check.spec["regex"], check.spec, source):
        end, fix = start + len(found[0]), check.spec["fix"]
        hit = Hit(start, end, is_token=True, edit=() if fix is None else Edit(start, end, found.expand(fix)))
        if not unless.excuses(check.spec, source, hit):
            yield hit


def search(regex: str, options: Table, source: Source) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, after its offset in the whole text."""
    pattern = re.compile(regex, re.MULTILINE | (re.IGNORECASE if options["ignore_case"] else 0))
    if options["multiline"]:
        matches = [(found.start(), found) for found in pattern.finditer(source.text)]
    else:
        lines = source.lines if source.lines[-1] else source.lines[:-1]
        matches = [
            (source.line_starts[index] + found.start(), found)
            for index, first in enumerate(map(pattern.search, lines))
            if first
            for found in pattern.finditer(lines[index])
        ]
    for start, found in matches:
        indent = len(found[0]) - len(found[0].lstrip() or found[0])
        if "anywhere" in options["where"] or source.region(start + indent) in options["where"]:
            yield start, found
