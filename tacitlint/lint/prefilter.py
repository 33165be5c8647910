"""A word between its neighbours, such as `join` between `.` and `(`: a sharper prefilter than the word alone.

On the hook's fast path, so it does without `re`.
"""

# The character before, the word, and the character after. "" is any.
Token = tuple[str, str, str]

# Any other character may belong to a comment or a continued line, behind which anything may stand.
_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:;=()[]{}\"'")
_REACH = 80


def all_occur(groups: list[list[Token]], text: str, start: int = 0, end: int | None = None) -> bool:
    """Whether one token of each group stands within a range of the text."""
    return all(any(_find(token, text, start, end) >= 0 for token in group) for group in groups)


def rarest_places(groups: list[list[Token]], text: str) -> list[int]:
    """Where the tokens of the rarest group stand."""
    places = []
    for token in min(groups, key=lambda group: sum(text.count(own[1]) for own in group)):
        index = -1
        while (index := _find(token, text, index + 1, None)) >= 0:
            places.append(index)
    return sorted(places)


def _find(token: Token, text: str, start: int, end: int | None) -> int:
    before, word, after = token
    while (index := text.find(word, start, end)) >= 0:
        start = index + len(word)
        rest = text[start : start + _REACH].lstrip()
        following = (rest.removeprefix(",").lstrip() if after == ")" else rest)[:1]
        if not after or following == after or following not in _PLAIN:
            lead = text[max(index - _REACH, 0) : index]
            previous = lead.rstrip(" \t")[-1:]
            if not lead[-1:].isalpha() and (not before or previous == before or previous not in _PLAIN):
                return index
    return -1
