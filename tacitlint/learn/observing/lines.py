"""The lines that an edit replaced, each with what took its place."""

from collections.abc import Sequence
from difflib import SequenceMatcher

_MAX_HUNK = 4  # a longer one is a rewrite, not a fix
_MAX_LINES = 3000
_MAX_LENGTH = 200


def changed(old: str, new: str) -> list[tuple[str, str]]:
    before, after = ([line.strip() for line in text.split("\n", _MAX_LINES)] for text in (old, new))
    hunks = SequenceMatcher(None, before, after).get_opcodes()
    return [pair for tag, i, j, k, m in hunks if tag == "replace" for pair in paired(before[i:j], after[k:m])]


def paired(removed: Sequence[str], added: Sequence[str]) -> list[tuple[str, str]]:
    """Within one hunk."""
    old, new = ([line.strip() for line in side if line.strip()] for side in (removed, added))
    if not new or max(len(old), len(new)) > _MAX_HUNK or any(len(line) > _MAX_LENGTH for line in old + new):
        return []
    if len(old) == len(new):
        return list(zip(old, new, strict=True))
    return [(line, max(new, key=lambda own: SequenceMatcher(None, line, own).ratio())) for line in old]
