"""Decide which findings of a change are new.

Each finding from after the change is paired, if possible, with an "old" finding from before the change. Those
left without a pair are new. Code is "rewrapped" if its lines were split or joined.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import NamedTuple

from tacitlint.core import line_diff
from tacitlint.core.change import FileChange
from tacitlint.core.finding import Finding
from tacitlint.lint.findings import without_layout
from tacitlint.lint.source import Source

# Two findings can be paired if their keys are equal.
_Key = Callable[[Finding], Hashable]
# How many old findings a new one is compared with, to see if it was rewrapped. The limit keeps the cost
# linear. It loses little, since moved code keeps its order, and a paired finding makes room for the next.
_MAX_REWRAP_CANDIDATES = 200


class Sides(NamedTuple):
    """Findings from before a change, and from after it."""

    before: list[Finding]
    after: list[Finding]

    @property
    def can_pair(self) -> bool:
        return bool(self.before and self.after)


class _Block(NamedTuple):
    """One unchanged line of a diff, or one hunk of changed lines.

    A block is located by the number of unchanged lines above it. Unlike a line number, that count is the same
    before and after the change.
    """

    path: str
    unchanged_lines_above: int
    is_hunk: bool


class _Diffs:
    """Records which `_Block` each finding is in. Only the files passed to `add` are diffed."""

    def __init__(self) -> None:
        self._before: dict[Finding, _Block] = {}
        self._after: dict[Finding, _Block] = {}

    def add(self, file: FileChange, findings: Sides) -> None:
        """Diff a file, and record the block of each of its findings."""
        blocks_before, blocks_after = _blocks_by_line(file)
        # The empty line after the final newline is not diffed, so findings there share this extra block.
        end_of_file = _Block(file.path, unchanged_lines_above=-1, is_hunk=True)
        for finding in findings.before:
            self._before[finding] = blocks_before.get(finding.line, end_of_file)
        for finding in findings.after:
            self._after[finding] = blocks_after.get(finding.line, end_of_file)

    def pair_in_blocks(self, findings: Sides, key: _Key) -> Sides:
        """Return what is left after pairing the findings that have the same key and are in the same block."""
        # A finding in a file that was not diffed has no block. It gets "before" or "after" instead, and since
        # those differ, it is never paired.
        return _unpaired(
            findings,
            key_before=lambda finding: (key(finding), self._before.get(finding, "before")),
            key_after=lambda finding: (key(finding), self._after.get(finding, "after")),
        )


def new_findings(findings_by_file: Mapping[FileChange, Sides]) -> list[Finding]:
    """Return the findings after a change that have no counterpart before it.

    Pairs are made in four steps, from the most certain to the least:
    1. the same code in the same file;
    2. the same code in another file, so it was moved;
    3. the same check in the same hunk, so the line was edited;
    4. nearly the same code anywhere, so it was moved and its lines were split or joined.
    """
    diffs = _Diffs()
    rest = Sides(before=[], after=[])  # the findings that have no pair yet
    for file, findings in findings_by_file.items():
        unpaired = _pair_within_file(file, findings, diffs)  # step 1, which also fills `diffs`
        rest.before.extend(unpaired.before)
        rest.after.extend(unpaired.after)
    rest = _unpaired(rest, key_before=_movable_code, key_after=_code)  # step 2
    rest = diffs.pair_in_blocks(rest, key=lambda finding: finding.check)  # step 3
    return _without_rewrapped(rest, findings_by_file.keys())  # step 4


def _code(finding: Finding) -> Hashable:
    """Return the key for "the same code": the check's id, and the matched code without its layout."""
    return finding.check, finding.identity


def _movable_code(finding: Finding) -> Hashable:
    """Return the key for pairing an old finding with one in another file.

    A finding about a whole file has no code that could move, so its key is None, which pairs with nothing.
    """
    return _code(finding) if finding.identity else None


def _pair_within_file(file: FileChange, findings: Sides, diffs: _Diffs) -> Sides:
    """Return what is left of one file's findings after pairing those with the same code.

    If the file had findings before the change, and some of those after it find no pair, the file is also
    added to `diffs`.
    """
    rest = _unpaired(findings, key_before=_code, key_after=_code)
    needs_diff = bool(rest.after and findings.before)
    if not needs_diff:
        return rest
    # If two findings have the same code, only the diff can tell which is the new one. So start over: pair
    # within each block first, and then across the file.
    diffs.add(file, findings)
    rest = diffs.pair_in_blocks(findings, key=_code)
    return _unpaired(rest, key_before=_code, key_after=_code)


def _blocks_by_line(file: FileChange) -> tuple[dict[int, _Block], dict[int, _Block]]:
    """Return the block of each line number, before the change and after it."""
    old_lines = _lines_to_diff(file.former_path, file.before)
    new_lines = _lines_to_diff(file.path, file.after)
    unchanged = line_diff.unchanged_lines(old_lines, new_lines)
    before = _blocks(file.path, len(old_lines), unchanged_indexes={pair.old for pair in unchanged})
    after = _blocks(file.path, len(new_lines), unchanged_indexes={pair.new for pair in unchanged})
    return before, after


def _blocks(path: str, line_count: int, unchanged_indexes: set[int]) -> dict[int, _Block]:
    """Return the block of each line number in one version of a file."""
    blocks = {}
    unchanged_lines_above = 0
    for index in range(line_count):
        is_unchanged = index in unchanged_indexes
        blocks[index + 1] = _Block(path, unchanged_lines_above, is_hunk=not is_unchanged)
        if is_unchanged:
            unchanged_lines_above += 1
    return blocks


def _lines_to_diff(path: str, text: str | None) -> list[str]:
    """Return a file's lines without white space.

    The empty string after the final newline is left out. Otherwise the diff would always count it as an
    unchanged line, and so align the old end of the file with the new end.
    """
    checked_text = Source(path, text or "").text  # as the checks saw it: of a notebook, only the code cells
    lines = checked_text.removesuffix("\n").split("\n")
    return ["".join(line.split()) for line in lines]


def _unpaired(findings: Sides, key_before: _Key, key_after: _Key) -> Sides:
    """Return the findings left after pairing each old one with a new one that has the same key.

    If several findings share a key, the earliest ones are paired.
    """
    if not findings.can_pair:
        return findings
    # `&` keeps the smaller count of each key.
    pair_counts = Counter(map(key_before, findings.before)) & Counter(map(key_after, findings.after))
    return Sides(
        before=_without_first(findings.before, key_before, pair_counts),
        after=_without_first(findings.after, key_after, pair_counts),
    )


def _without_first(findings: list[Finding], key: _Key, counts: Counter[Hashable]) -> list[Finding]:
    """Return the findings without the first `counts[k]` of those whose key is `k`."""
    to_drop = counts.copy()
    kept = []
    for finding in findings:
        if to_drop[key(finding)] > 0:
            to_drop[key(finding)] -= 1
        else:
            kept.append(finding)
    return kept


def _without_rewrapped(findings: Sides, files: Collection[FileChange]) -> list[Finding]:
    """Return the findings after the change, without those whose line was moved and also split or joined."""
    if not findings.can_pair:
        return findings.after
    old_paths = {finding.path for finding in findings.before}
    new_paths = {finding.path for finding in findings.after}
    old_texts = {
        file.former_path: without_layout(file.before or "") for file in files if file.former_path in old_paths
    }
    new_texts = {file.path: without_layout(file.after or "") for file in files if file.path in new_paths}

    def is_rewrapped(old: Finding, new: Finding) -> bool:
        """True if the two findings are on the same code, broken into lines differently.

        A finding's `identity` is its code without layout, often just one line of that code. So joining lines
        makes the identity longer, and splitting a line makes it shorter. If only the layout changed, the longer
        of the two identities also occurs in the text of the other finding's file.
        """
        if not (old.identity and new.identity):
            return False
        may_be_joined = old.identity in new.identity
        if may_be_joined:
            return new.identity in old_texts[old.path]
        may_be_split = new.identity in old.identity
        return may_be_split and old.identity in new_texts[new.path]

    unpaired_old: dict[str, list[Finding]] = {}  # by check
    for old in findings.before:
        unpaired_old.setdefault(old.check, []).append(old)
    kept = []
    for new in findings.after:
        candidates = unpaired_old.get(new.check, [])
        counterpart = next(
            (old for old in candidates[:_MAX_REWRAP_CANDIDATES] if is_rewrapped(old, new)), None
        )
        if counterpart:
            candidates.remove(counterpart)
        else:
            kept.append(new)
    return kept
