"""Cheap tests on a text that rule out a match before the text is parsed.

The hook's fast path imports this module, so it imports nothing itself and works on plain data.
"""

# Groups of literals. A check can match only a text that holds at least one literal of each group.
Needs = list[list[str]]

# A word with the characters that must come before and after it, its "neighbours", such as (".", "join", "(").
# This rules out more texts than the word alone. An empty neighbour stands for any character.
Token = tuple[str, str, str]

# Groups of tokens. A check can match only a text that holds at least one token of each group.
Tokens = list[list[Token]]

# A word is ruled out only if the wrong neighbour is one of these characters. Any other character may belong
# to a comment or a line continuation, and the right neighbour may still come beyond that.
_PLAIN_CODE = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:;=()[]{}\"'")
_NEIGHBOUR_REACH = 80  # how many characters from the word to look for its neighbour


def may_match(needs: Needs, tokens: Tokens, folds_case: bool, text: str) -> bool:
    """Return False only if a check with these `needs` and `tokens` cannot match the text.

    `folds_case` says that the check ignores case. Its literals are then in lower case.
    """
    if folds_case:
        text = text.casefold()
    for literals in needs:
        for literal in literals:
            if literal in text:
                break
        else:  # the text has no literal of this group
            return False
    return all_occur(tokens, text)


def may_match_in_any_order(needs: Needs, tokens: Tokens, folds_case: bool, lines: str) -> bool:
    """Like `may_match`, but for lines whose order and indentation in the file are unknown, as in a patch."""
    # Of a literal that spans lines, only the longest line is looked for, without its indentation.
    needs_within_lines = [[max(literal.split("\n"), key=len).strip() for literal in group] for group in needs]
    # The next line here may not be the next in the file, so it must not count as a word's neighbour. Ending
    # each line with a backslash prevents that, since a backslash is not in `_PLAIN_CODE`.
    return may_match(needs_within_lines, tokens, folds_case, lines.replace("\n", "\\\n"))


def added_lines(before: str, after: str) -> str:
    """Return the lines that `after` has more often than `before`, without their indentation."""
    unmatched: dict[str, int] = {}  # how many copies of each old line have not been seen in `after` yet
    for line in map(str.strip, before.split("\n")):
        unmatched[line] = unmatched.get(line, 0) + 1
    added = []
    for line in map(str.strip, after.split("\n")):
        if unmatched.get(line):
            unmatched[line] -= 1
        else:
            added.append(line)
    return "\n".join(added)


def mentions(needs: Needs, folds_case: bool, text: str) -> bool:
    """True if the text holds a literal from any group of `needs`, or if `needs` is empty.

    Literals are compared without the white space around them, since `added_lines` strips each line.
    """
    if folds_case:
        text = text.casefold()
    return not needs or any(literal.strip() in text for literals in needs for literal in literals)


def all_occur(tokens: Tokens, text: str, start: int = 0, end: int | None = None) -> bool:
    """True if at least one token of each group occurs between `start` and `end`."""
    return all(_any_occurs(group, text, start, end) for group in tokens)


def offsets_of_rarest(tokens: Tokens, text: str) -> list[int]:
    """Pick the group of tokens that is rarest in the text, and return the sorted offsets at which it occurs."""
    rarest = tokens[0]
    if len(tokens) > 1:  # counting takes a pass over the text for each word
        rarest = min(tokens, key=lambda group: sum(text.count(word) for _before, word, _after in group))
    offsets = []
    for token in rarest:
        offset = _find(token, text, start=0, end=None)
        while offset is not None:
            offsets.append(offset)
            offset = _find(token, text, start=offset + 1, end=None)
    return sorted(offsets)


def offsets_of_rarest_literals(needs: Needs, text: str, limit: int) -> list[int] | None:
    """Pick the group of literals that is rarest in the text, and return the sorted offsets at which it occurs.

    Return None if that group occurs more than `limit` times.
    """
    # Skip the groups that have a one-character literal, unless all do. They are slow to count, and seldom rare.
    groups = [literals for literals in needs if min(map(len, literals)) > 1] or needs
    count, rarest = min((sum(map(text.count, literals)), literals) for literals in groups)
    if count > limit:
        return None
    offsets = []
    for literal in rarest:
        offset = text.find(literal)
        while offset >= 0:
            offsets.append(offset)
            offset = text.find(literal, offset + 1)
    return sorted(offsets)


def _any_occurs(group: list[Token], text: str, start: int, end: int | None) -> bool:
    return any(_find(token, text, start, end) is not None for token in group)


def _find(token: Token, text: str, start: int, end: int | None) -> int | None:
    """Return the first offset of the token's word at which its neighbours are not ruled out, or None."""
    before, word, after = token
    while (offset := text.find(word, start, end)) >= 0:
        word_end = offset + len(word)
        if _may_follow(after, text, word_end) and _may_precede(before, text, word_start=offset):
            return offset
        start = word_end
    return None


def _may_follow(neighbour: str, text: str, word_end: int) -> bool:
    """Return False only if the code after a word surely does not start with `neighbour`."""
    if not neighbour:
        return True
    rest = text[word_end : word_end + _NEIGHBOUR_REACH].lstrip()
    if neighbour == ")":  # a call may have a trailing comma
        rest = rest.removeprefix(",").lstrip()
    following = rest[:1]
    return following == neighbour or following not in _PLAIN_CODE


def _may_precede(neighbour: str, text: str, word_start: int) -> bool:
    """Return False only if the code before a word surely does not end with `neighbour`.

    A word that directly follows a letter, like the `print` in `sprint`, is ruled out too.
    """
    text_before = text[max(word_start - _NEIGHBOUR_REACH, 0) : word_start]
    if text_before[-1:].isalpha():
        return False
    if not neighbour:
        return True
    # Do not look past a line break, since the line above may end in a comment.
    previous = text_before.rstrip(" \t")[-1:]
    return previous == neighbour or previous not in _PLAIN_CODE
