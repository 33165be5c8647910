"""The `[leftover]` kind: a name whose definition the change removes, but that is still used or mentioned."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from tacitlint.core import stand_ins
from tacitlint.core.change import Change
from tacitlint.core.schema import TEXTS, Key, Table
from tacitlint.core.severity import Severity
from tacitlint.lint.check import WHOLE_CHANGE, Check
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import leftover_uses, unless
from tacitlint.lint.kinds.helpers.leftover_uses import RemovedName
from tacitlint.lint.source import Source
from tacitlint.lint.syntax import definitions, languages

_KEYS = {
    "also": Key(TEXTS, "Other files to look in, beside code and comments.", choices=("docs", "config")),
    **unless.KEYS,
}
_ALSO_SUFFIXES = {
    "docs": (".md", ".markdown", ".mdx", ".rst", ".txt", ".adoc"),
    "config": (".yaml", ".yml", ".toml", ".json", ".ini", ".cfg", ".conf", ".xml", ".properties"),
}
# Files that may rightly keep an old name: changelogs and migrations record the past, and vendored code,
# fixtures and build output have names of their own.
_IGNORED_PATH = re.compile(
    r"""
    (?:^|/) (?:vendor|third_party|node_modules|_*fixtures?_*|testdata|migrations|dist) /
    | (?:^|/) (?:changelog|changes|history|news) (?:\.(?:md|rst|txt))? $
    | \.min\.js$
    """,
    re.IGNORECASE | re.VERBOSE,
)
# `name` is in a lookahead so that matches can overlap: `a.b.c` gives both `a.b` and `b.c`.
_QUALIFIED_NAME = re.compile(r"(?P<qualifier>\w+(?:\.|::))(?=(?P<name>\w+))")
_WORD = re.compile(r"\w+")
_SHORTEST_NAME = 3  # a shorter one, such as `id`, turns up everywhere by chance

# By path, the stripped lines that the change adds.
_AddedLines = dict[str, set[str]]


class Spec(unless.Spec):
    also: list[str]


class Leftover(Kind):
    summary = "A name that the change stops defining and that still stands somewhere."
    keys = _KEYS
    default_severity = Severity.WARNING  # the check goes by names and not by types, so it may guess wrong
    needs_examples = False  # such a check has no pattern for examples to test

    def compile(self, table: Table) -> Compiled:
        return Compiled(table | unless.compile_keys(table), judges=WHOLE_CHANGE)

    def find_in_change(self, check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
        spec: Spec = check.spec
        removed = _removed_names(check, change)
        if not removed or change.tree is None:  # without the repository's files, there is nowhere to search
            return
        added_lines = _added_lines(change)
        for name in _newly_qualified(removed, change, added_lines):
            del removed[name]
        if not removed:
            return
        # By path, the text of each file in the repository that may mention a removed name.
        texts = change.tree.mentioning(removed, lambda suffix: _is_searched(suffix, spec))
        for source, hit in _remaining_uses(check, removed, texts, added_lines):
            if not unless.allows(spec, source, hit):
                yield source, hit


def _removed_names(check: Check, change: Change) -> dict[str, RemovedName]:
    """Return the names that a changed file in the check's scope defined before and does not define afterwards.

    Very short names are left out. So are those that start with `__`, which are private or, like `__init__`,
    belong to the language.
    """
    removed = {}
    for file in change.files:
        if stand_ins.is_stand_in(file.after):  # it is now binary or unreadable, so what it defines is unknown
            continue
        before, after = Source(file.former_path, file.before or ""), Source(file.path, file.after or "")
        if not definitions.can_find_in(before.grammar) or not _is_in_scope(check, before.path):
            continue
        if set(before.lines) <= set(after.lines):  # no line is gone, so there is no need to parse
            continue
        kept = {definition.name for definition in _definitions(after)}
        for name, owner in _definitions(before):
            if name not in kept and len(name) >= _SHORTEST_NAME and not name.startswith("__"):
                language_family = leftover_uses.family(before)
                removed[name] = RemovedName(name, owner, before.path, language_family)
    return removed


def _definitions(source: Source) -> Iterator[definitions.Definition]:
    """Yield a file's definitions, or none if they cannot be found in its language."""
    if definitions.can_find_in(source.grammar):
        yield from definitions.find(source.tree(source.grammar), source.grammar)


def _is_in_scope(check: Check, path: str) -> bool:
    """True if the check covers the file, and the file is not one that may rightly keep an old name."""
    return check.covers(path) and not _IGNORED_PATH.search(path)


def _added_lines(change: Change) -> _AddedLines:
    """Return each changed file's new lines, stripped. A line that any changed file had before is not new."""
    old_lines: set[str] = set()
    for file in change.files:
        old_lines |= _stripped_lines(file.before)
    return {file.path: _stripped_lines(file.after) - old_lines for file in change.files}


def _stripped_lines(text: str | None) -> set[str]:
    return {line.strip() for line in (text or "").split("\n")}


def _newly_qualified(removed: Mapping[str, RemovedName], change: Change, added: _AddedLines) -> set[str]:
    """Return the removed names that the change starts to write with a new qualifier, as in `utils.name`.

    Such a name is assumed to have moved, here to `utils`, so its uses are not leftovers.
    """
    old_text = "\n".join(file.before or "" for file in change.files)
    added_text = "\n".join(line for lines in added.values() for line in lines)
    return {
        name
        for qualifier, name in _QUALIFIED_NAME.findall(added_text)
        if name in removed and qualifier + name not in old_text
    }


def _also_suffixes(spec: Spec) -> tuple[str, ...]:
    return tuple(suffix for choice in spec["also"] for suffix in _ALSO_SUFFIXES[choice])


def _is_searched(suffix: str, spec: Spec) -> bool:
    """True if files with this suffix are code, or are among those that the check's `also` adds."""
    return definitions.can_find_in(languages.GRAMMAR_OF_SUFFIX.get(suffix)) or suffix in _also_suffixes(spec)


def _remaining_uses(
    check: Check, removed: Mapping[str, RemovedName], texts: Mapping[str, str], added_lines: _AddedLines
) -> list[tuple[Source, Hit]]:
    """Return the uses of the removed names in `texts`, which holds each file's text by its path.

    No use of a name is returned if a definition or an import in any file shows that the name still exists.
    Files outside the check's scope are read for that purpose only.
    """
    undefined = set(removed)
    uses: dict[str, list[tuple[Source, Hit]]] = defaultdict(list)
    # Read the changed files first. If a definition has moved to one, no other file is parsed for that name.
    changed_paths = added_lines.keys()
    for path in sorted(texts, key=lambda path: path not in changed_paths):
        names = undefined.intersection(_WORD.findall(texts[path]))
        if not names:
            continue
        source = Source(path, texts[path])
        # `texts` may hold more files than were asked for, such as those with no suffix.
        if not definitions.can_find_in(source.grammar) and not path.endswith(_also_suffixes(check.spec)):
            continue
        for name in names:
            hits = leftover_uses.find(removed[name], source)
            if hits is None:  # the file shows that the name still exists
                undefined.remove(name)
            elif _is_in_scope(check, path):
                uses[name] += [(source, hit) for hit in hits if not _is_new_prose(source, hit, added_lines)]
    return [use for name in sorted(undefined) for use in uses[name]]


def _is_new_prose(source: Source, hit: Hit, added_lines: _AddedLines) -> bool:
    """True if the hit is outside code, on a line that this change added.

    Such a mention, as in "renamed from `old_name`", is deliberate.
    """
    line = source.line_at(hit.start).strip()
    return line in added_lines.get(source.path, ()) and source.region(hit.start) != "code"


KIND = Leftover()
