"""Which findings of a change are new: pair those after it with those before, and keep the surplus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from tacitlint.core.change import FileChange
from tacitlint.core.finding import Finding
from tacitlint.lint.findings import without_layout
from tacitlint.lint.source import Source

Key = Callable[[Finding], Hashable]


class Unpaired(NamedTuple):
    old: list[Finding]
    new: list[Finding]


def new_findings(files: Sequence[tuple[FileChange, Unpaired]]) -> list[Finding]:
    """The surest pairs are made first: the same text in the file, then in another, then the same hunk."""
    old_places: dict[Finding, Hashable] = {}
    new_places: dict[Finding, Hashable] = {}
    left = Unpaired([], [])
    for file, findings in files:
        own = _pair(findings, _text, _text)
        if own.new and findings.old:  # only the diff can tell which of two equal findings is the new one
            old_blocks, new_blocks = _blocks(file)
            old_places.update({f: (f.check, file.path, old_blocks.get(f.line)) for f in findings.old})
            new_places.update({f: (f.check, file.path, new_blocks.get(f.line)) for f in findings.new})
            own = _pair(
                findings, lambda f: (old_places[f], f.identity), lambda f: (new_places[f], f.identity)
            )
            own = _pair(own, _text, _text)
        left.old.extend(own.old)
        left.new.extend(own.new)
    left = _pair(left, lambda f: f.identity and _text(f), _text)  # a finding about a whole file cannot move
    left = _pair(left, lambda f: old_places.get(f, "old"), lambda f: new_places.get(f, "new"))
    return _without_rewrapped(left, [file for file, _ in files])


def _text(finding: Finding) -> Hashable:
    return finding.check, finding.identity


def _blocks(file: FileChange) -> tuple[dict[int, Hashable], dict[int, Hashable]]:
    """A label for each line before and after, shared by an unchanged line and within a hunk."""
    from difflib import SequenceMatcher

    before, after = _bare_lines(file.former_path, file.before), _bare_lines(file.path, file.after)
    old: dict[int, Hashable] = {}
    new: dict[int, Hashable] = {}
    for hunk, (tag, i, i_end, j, j_end) in enumerate(SequenceMatcher(None, before, after).get_opcodes()):
        old |= {line + 1: (hunk, line - i if tag == "equal" else 0) for line in range(i, i_end)}
        new |= {line + 1: (hunk, line - j if tag == "equal" else 0) for line in range(j, j_end)}
    return old, new


def _bare_lines(path: str, text: str | None) -> list[str]:
    """No line follows the last line end: it would tie the old end of the file to the new one."""
    return ["".join(line.split()) for line in Source(path, text or "").text.removesuffix("\n").split("\n")]


def _pair(findings: Unpaired, old_key: Key, new_key: Key) -> Unpaired:
    if not (findings.old and findings.new):
        return findings
    from collections import Counter

    paired = Counter(map(old_key, findings.old)) & Counter(map(new_key, findings.new))
    return Unpaired(_drop(findings.old, old_key, paired.copy()), _drop(findings.new, new_key, paired))


def _drop(findings: list[Finding], key: Key, counts: Counter[Hashable]) -> list[Finding]:
    kept = []
    for finding in findings:
        counts[key(finding)] -= 1
        if counts[key(finding)] < 0:
            kept.append(finding)
    return kept


def _without_rewrapped(findings: Unpaired, files: list[FileChange]) -> list[Finding]:
    """A line that was moved and also split or joined: the longer form stands on both sides, layout apart."""
    if not (findings.old and findings.new):
        return findings.new
    old, new = [own for own in findings.old if own.identity], []
    old_paths, new_paths = ({own.path for own in side} for side in findings)
    before = {f.former_path: without_layout(f.before or "") for f in files if f.former_path in old_paths}
    after = {f.path: without_layout(f.after or "") for f in files if f.path in new_paths}

    def are_twins(one: Finding, other: Finding) -> bool:
        if one.identity in other.identity:
            return other.identity in before[one.path]
        return other.identity in one.identity and one.identity in after[other.path]

    for finding in findings.new:
        twins = (own for own in old if own.check == finding.check and are_twins(own, finding))
        if twin := finding.identity and next(twins, None):
            old.remove(twin)
        else:
            new.append(finding)
    return new
