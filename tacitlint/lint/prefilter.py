"""Cheap tests on a text that rule out a match before the text is parsed.

The hook's fast path imports this module, so it imports nothing itself and works on plain data.
"""

# Groups of literals. A check can match only a text that holds at least one literal of each group.
Needs = list[list[str]]

# A word between its neighbours, such as (".", "join", "("): a sharper test than the word alone.
# An empty neighbour stands for any character.
Token = tuple[str, str, str]

# Groups of tokens, needed in the same way as the groups of literals.
Tokens = list[list[Token]]

# Only these can prove that a word has the wrong neighbour. Any other character may belong to a comment or
# a continued line, behind which the right neighbour may still stand.
_PLAIN_CODE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:;=()[]{}\"'")
_NEIGHBOUR_REACH = 80  # characters


def may_match(needs: Needs, tokens: Tokens, folds_case: bool, text: str) -> bool:
    """Return False only if a check with these `needs`, `tokens` and `folds_case` cannot match the text."""
    if folds_case:
        text = text.casefold()
    for literals in needs:
        for literal in literals:
            if literal in text:
                break
        else:
            return False
    return all_occur(tokens, text)


def all_occur(tokens: Tokens, text: str, start: int = 0, end: int | None = None) -> bool:
    """True if a token of each group stands between `start` and `end`."""
    return all(_any_occurs(group, text, start, end) for group in tokens)


def rarest_places(tokens: Tokens, text: str) -> list[int]:
    """Return the offsets, in order, of the group of tokens that is rarest in the text."""
    rarest = min(tokens, key=lambda group: sum(text.count(word) for _, word, _ in group))
    offsets = []
    for token in rarest:
        offset = _find(token, text, 0, None)
        while offset is not None:
            offsets.append(offset)
            offset = _find(token, text, offset + 1, None)
    return sorted(offsets)


def _any_occurs(group: list[Token], text: str, start: int, end: int | None) -> bool:
    return any(_find(token, text, start, end) is not None for token in group)


def _find(token: Token, text: str, start: int, end: int | None) -> int | None:
    """Return the first offset at which the token's word may have its neighbours."""
    before, word, after = token
    while (offset := text.find(word, start, end)) >= 0:
        start = offset + len(word)
        if _may_follow(after, text, start) and _may_precede(before, text, offset):
            return offset
    return None


def _may_follow(neighbour: str, text: str, word_end: int) -> bool:
    if not neighbour:
        return True
    rest = text[word_end : word_end + _NEIGHBOUR_REACH].lstrip()
    if neighbour == ")":  # a call may have a trailing comma
        rest = rest.removeprefix(",").lstrip()
    following = rest[:1]
    return following == neighbour or following not in _PLAIN_CODE


def _may_precede(neighbour: str, text: str, word_start: int) -> bool:
    lead = text[max(word_start - _NEIGHBOUR_REACH, 0) : word_start]
    if lead[-1:].isalpha():  # the word is the end of a longer one
        return False
    if not neighbour:
        return True
    previous = lead.rstrip(" \t")[-1:]
    return previous == neighbour or previous not in _PLAIN_CODE
