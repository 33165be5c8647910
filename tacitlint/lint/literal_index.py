"""Look for the literals of many checks in one pass over a text, where `prefilter` takes a pass for each."""

from collections.abc import Iterable, Sequence

from ahocorasick_rs import BytesAhoCorasick

from tacitlint.lint.check import Check

_MIN_LENGTH = 3  # a shorter literal is in most texts, and its many matches are slow to list
_WINDOW_BYTES = 2**16  # how much is searched at once, which bounds the list of matches


class LiteralIndex:
    """The rarest group of literals of each of some checks."""

    def __init__(self, checks: Iterable[Check]) -> None:
        literals = {literal for check in checks for literal in _rarest_group(check)}
        self._literals = [literal for literal in literals if len(literal) >= _MIN_LENGTH]
        encoded = [_encode(literal) for literal in self._literals]
        self._longest = max(map(len, encoded), default=0)
        self._automaton = BytesAhoCorasick(encoded)

    def not_ruled_out(self, checks: Sequence[Check], text: str) -> list[Check]:
        """Return the checks, less some whose `may_match` is False for the text."""
        absent = self._absent_literals(_encode(text))
        return [
            check for check in checks if not (group := _rarest_group(check)) or not absent.issuperset(group)
        ]

    def _absent_literals(self, data: bytes) -> set[str]:
        absent = set(self._literals)
        for start in range(0, len(data), _WINDOW_BYTES):
            window = data[start : start + _WINDOW_BYTES + self._longest]  # a literal may reach into the next
            matches = self._automaton.find_matches_as_indexes(window, overlapping=True)
            absent -= {self._literals[index] for index, _start, _end in matches}
        return absent


def _rarest_group(check: Check) -> list[str]:
    """Return literals of which a text must hold one, exactly as written, or [] if none are known."""
    return check.needs[0] if check.needs and not check.folds_case else []


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")  # a notebook's JSON may spell a lone surrogate
