"""Group the instincts that say the same thing in different words."""

import itertools
import re
from collections.abc import Sequence

from tacitlint.core import negation, words
from tacitlint.learn.instincts.instinct import Instinct, most_confident_first
from tacitlint.papercuts import fields

_MIN_SIMILARITY = 0.5
# A word such as "never" or "instead of", and the rest of its clause.
_REJECTED_CLAUSE = re.compile(rf"{negation.REJECTION}([^,.;]*)", re.IGNORECASE)


def representatives(instincts: Sequence[Instinct]) -> list[Instinct]:
    """Return the most confident instinct of each group, sorted by confidence."""
    # `most_confident_first` is a sort key, so its minimum is the most confident instinct.
    best_of_each = [min(group, key=most_confident_first) for group in _group(instincts)]
    return sorted(best_of_each, key=most_confident_first)


def _group(instincts: Sequence[Instinct]) -> set[frozenset[Instinct]]:
    """Return the instincts in groups that share keywords. Two instincts that conflict are never in one group."""
    keywords = {instinct: _keywords(instinct) for instinct in instincts}
    group_of = {instinct: frozenset([instinct]) for instinct in instincts}
    for first, second in itertools.combinations(instincts, 2):
        share_in_common = words.jaccard(keywords[first], keywords[second])
        if share_in_common < _MIN_SIMILARITY:
            continue
        if _can_join(group_of[first], group_of[second]):
            joined = group_of[first] | group_of[second]
            for member in joined:
                group_of[member] = joined
    return set(group_of.values())


def _keywords(instinct: Instinct) -> set[str]:
    """Return the keywords to group by. Only ASCII ones count, since conflicts are recognised only in English."""
    return {word for word in words.keywords(f"{instinct.trigger} {instinct.action}") if word.isascii()}


def _can_join(group: frozenset[Instinct], other_group: frozenset[Instinct]) -> bool:
    """True if the groups are different, and no instinct of one conflicts with an instinct of the other."""
    if group == other_group:
        return False
    pairs = itertools.product(group, other_group)
    return not any(_are_in_conflict(first.action, second.action) for first, second in pairs)


def _are_in_conflict(first: str, second: str) -> bool:
    """True if two actions cannot be the same advice.

    That is so if one rejects what the other asks for, if they quote different code, or if one says "before"
    and the other "after".
    """
    if _rejected_words(first) & _requested_words(second) or _rejected_words(second) & _requested_words(first):
        return True
    first_code, second_code = fields.code_spans(first), fields.code_spans(second)  # what is in backticks
    if first_code and second_code and first_code != second_code:
        return True
    first_order, second_order = _order_words(first), _order_words(second)
    return bool(first_order and second_order) and first_order != second_order


def _requested_words(action: str) -> set[str]:
    """Return the keywords outside any rejected clause: "prefer" and "tabs" in "Prefer tabs over spaces"."""
    return words.keywords(_REJECTED_CLAUSE.sub("", action))


def _rejected_words(action: str) -> set[str]:
    """Return the keywords that occur only in a rejected clause: "spaces" in "Prefer tabs over spaces"."""
    return words.keywords(" ".join(_REJECTED_CLAUSE.findall(action))) - _requested_words(action)


def _order_words(action: str) -> set[str]:
    return {"before", "after"} & set(words.tokens(action))
