"""Look for the literals of many checks in one pass over a text, where `prefilter` takes a pass for each.

A check's `needs` are groups of literal strings, the rarest group first. The check can match only a text that
holds a literal of each group.
"""

from collections.abc import Iterable, Sequence

from ahocorasick_rs import BytesAhoCorasick

from tacitlint.lint.check import Check

_MIN_LENGTH = 3  # a shorter literal is in most texts, and its many matches are slow to list
_WINDOW_BYTES = 2**16  # how much is searched at once, which bounds the list of matches


class LiteralIndex:
    """Rules out checks for a text, by searching it for the rarest group of literals of every check at once."""

    def __init__(self, checks: Iterable[Check]) -> None:
        literals = {literal for check in checks for literal in _rarest_group(check)}
        self._literals = [literal for literal in literals if len(literal) >= _MIN_LENGTH]
        encoded = [_encode(literal) for literal in self._literals]
        self._longest = max(map(len, encoded), default=0)
        self._automaton = BytesAhoCorasick(encoded)

    def not_ruled_out(self, checks: Sequence[Check], text: str) -> list[Check]:
        """Return the checks, without those for which the text has no literal of their rarest group.

        A check always stays if it has no such group, or if the group has a literal that is too short to index.
        """
        absent = self._absent_literals(_encode(text))
        return [
            check for check in checks if not (group := _rarest_group(check)) or not absent.issuperset(group)
        ]

    def _absent_literals(self, data: bytes) -> set[str]:
        """Return the indexed literals that do not occur in `data`."""
        absent = set(self._literals)
        for start in range(0, len(data), _WINDOW_BYTES):
            # Windows overlap, so that a literal across the border of two is found.
            window = data[start : start + _WINDOW_BYTES + self._longest]
            matches = self._automaton.find_matches_as_indexes(window, overlapping=True)
            absent -= {self._literals[index] for index, _start, _end in matches}
        return absent


def _rarest_group(check: Check) -> list[str]:
    """Return a check's rarest group of literals, or [] if the check has no literals or ignores case."""
    return check.needs[0] if check.needs and not check.folds_case else []


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")  # a notebook's JSON may spell a lone surrogate
