"""The `[cochange]` kind: a file that changed while its partner did not.

A file's partners are the globs of the check's `with`. They name the files that must change along with it.
"""

import functools
import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import TypedDict

from tacitlint.core import globs
from tacitlint.core.change import Change, FileChange
from tacitlint.core.schema import FLAG, TEXT, TEXTS, Key, Table
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.lint import regexes
from tacitlint.lint.check import WHOLE_CHANGE, Check
from tacitlint.lint.kinds.base import Compiled, Hit, Kind
from tacitlint.lint.kinds.helpers import related_paths
from tacitlint.lint.source import Source

_KEYS = {
    "with": Key(TEXTS, "Globs of the partners. `{name}` is what it matched in `paths`.", required=True),
    "all": Key(FLAG, "Every partner must change. By default one is enough.", False),
    "if_exists": Key(FLAG, "Ask only for a partner that exists.", False),
    "when": Key(TEXT, "A regex: only a change that adds or removes a line with it counts."),
}


class Spec(TypedDict):
    partners: list[str]
    all: bool
    if_exists: bool
    when: str | None


class _Paths:
    """Distinct paths to match globs against. Matches are cached, since many files may have the same partner."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths
        self._first_matches: dict[str, list[str]] = {}

    def match(self, glob: str, other_than: str | None = None) -> bool:
        """True if the glob matches one of the paths, not counting `other_than`."""
        if glob not in self._first_matches:
            scope = _scope_of(glob)
            matches = (path for path in self._paths if globs.covers(scope, path))
            # Two matches are enough: if one is `other_than`, the other is not.
            self._first_matches[glob] = list(islice(matches, 2))
        return any(path != other_than for path in self._first_matches[glob])


class Cochange(Kind):
    summary = "A file that changed while its partner did not."
    keys = _KEYS
    has_partners = True

    def compile(self, table: Table) -> Compiled:
        regexes.validate_keys(table, ["when"])
        globs.compile_scope(table["with"])  # raises a UserError for a bad glob
        spec = Spec(
            partners=table["with"], all=table["all"], if_exists=table["if_exists"], when=table["when"]
        )
        return Compiled(spec, judges=WHOLE_CHANGE, reads_text=False)

    def validate_paths(self, spec: Spec, paths: list[str]) -> None:
        related_paths.validate("cochange", paths, spec["partners"])

    def find_in_change(self, check: Check, change: Change) -> Iterator[tuple[Source, Hit]]:
        """Yield a hit for each changed file whose partners should have changed too, and did not."""
        spec: Spec = check.spec
        changed = _Paths({file.path for file in change.files} | {file.former_path for file in change.files})
        conjunction = " and " if spec["all"] else " or "
        existing: _Paths | None = None  # the repository's files after the change, listed on first use
        for file in change.files:
            if not check.covers(file.path) or not _affects_partners(file, spec["when"]):
                continue
            missing = _missing_partners(check, file.path, changed)
            is_deleted = file.after is None  # deleting a file is no reason to create its partner
            only_existing_partners_count = spec["if_exists"] or is_deleted
            if missing and change.tree and only_existing_partners_count:
                existing = existing or _Paths(change.tree.paths())
                missing = [glob for glob in missing if existing.match(glob)]
            if missing:
                whole_file_hit = Hit(detail=f"it changed, and {conjunction.join(missing)} did not")
                # The hit points at no text, so the source needs none.
                yield Source(file.path, text=""), whole_file_hit


def _affects_partners(file: FileChange, when: str | None) -> bool:
    """True if a file's change calls for a change to its partners.

    If there is a `when` regex, only a change that adds or removes a matching line counts. Otherwise any change
    counts, except a mere move or a change of white space.
    """
    before, after = file.before or "", file.after or ""
    if when:
        added_or_removed = _stripped_lines(before) ^ _stripped_lines(after)
        return any(re.search(when, line) for line in added_or_removed)
    if file.before is None or file.after is None:  # added or deleted
        return True
    if is_stand_in(after):  # a binary or oversize file has no text to compare, so even a move counts
        return True
    return "".join(before.split()) != "".join(after.split())


def _stripped_lines(text: str) -> set[str]:
    return {line.strip() for line in text.split("\n")}


def _missing_partners(check: Check, path: str, changed: _Paths) -> list[str]:
    """Return the globs of a file's unchanged partners. Return [] if enough partners have changed."""
    spec: Spec = check.spec
    partners = _partners(check, path)
    unchanged = [glob for glob in partners if not changed.match(glob, other_than=path)]
    some_partner_changed = len(unchanged) < len(partners)
    if some_partner_changed and not spec["all"]:
        return []
    return unchanged


def _partners(check: Check, path: str) -> list[str]:
    """Return a file's partners: each glob of `with`, with any `{name}` filled in.

    The file itself is left out, so that files which must all change together can share one list.
    """
    spec: Spec = check.spec
    partners = []
    for glob in dict.fromkeys(related_paths.for_file(check, path, spec["partners"])):
        names_only_this_file = "*" not in glob and globs.covers(_scope_of(glob), path)
        if not names_only_this_file:
            partners.append(glob)
    return partners


@functools.lru_cache
def _scope_of(glob: str) -> globs.Scope:
    return globs.compile_scope([glob])


KIND = Cochange()
