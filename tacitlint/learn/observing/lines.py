"""Pair each line that an edit replaced with the line that took its place."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MAX_HUNK_LINES = 4  # a longer hunk is a rewrite, not a fix
_MAX_LINES_COMPARED = 3000  # the comparison takes quadratic time, and a hook waits for it
_MAX_LINE_LENGTH = 200


class LineChange(NamedTuple):
    """A line before and after an edit, without its indentation."""

    old: str
    new: str


def changed(old_text: str, new_text: str) -> list[LineChange]:
    """Return the small changes to lines between two texts. Lines that were only added or removed are left out."""
    # In a text with more lines than the limit, all the remaining lines are compared as one long line.
    old_lines = [line.strip() for line in old_text.split("\n", maxsplit=_MAX_LINES_COMPARED)]
    new_lines = [line.strip() for line in new_text.split("\n", maxsplit=_MAX_LINES_COMPARED)]
    hunks = SequenceMatcher(a=old_lines, b=new_lines).get_opcodes()
    changes = []
    for operation, old_start, old_end, new_start, new_end in hunks:
        if operation == "replace":
            changes += changed_in_hunk(old_lines[old_start:old_end], new_lines[new_start:new_end])
    return changes


def changed_in_hunk(removed: Sequence[str], added: Sequence[str]) -> list[LineChange]:
    """Pair each removed line with an added line. Blank lines are ignored.

    If as many lines were added as removed, they are paired in order. Otherwise each removed line gets the
    most similar added line. Return [] if no line was added, or if the hunk or any of its lines is too long.
    """
    old_lines = [line.strip() for line in removed if line.strip()]
    new_lines = [line.strip() for line in added if line.strip()]
    if not new_lines or max(len(old_lines), len(new_lines)) > _MAX_HUNK_LINES:
        return []
    if any(len(line) > _MAX_LINE_LENGTH for line in old_lines + new_lines):
        return []
    if len(old_lines) == len(new_lines):
        return [LineChange(old, new) for old, new in zip(old_lines, new_lines, strict=True)]
    return [LineChange(old, _most_similar(old, new_lines)) for old in old_lines]


def _most_similar(line: str, candidates: list[str]) -> str:
    return max(candidates, key=lambda candidate: SequenceMatcher(a=line, b=candidate).ratio())
