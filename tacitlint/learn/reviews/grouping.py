"""Group the review comments that ask for the same thing in words.

An *ask* is one reading of what a sentence requests, and asks with the same key request the same thing. A comment's
*source* is its pull request. A sentence's *terms* are its identifiers and the stems of its meaningful words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tacitlint.learn.reviews import asks, identifiers, prose, wording
from tacitlint.learn.reviews.asks import Ask
from tacitlint.learn.reviews.comment import ReviewComment

_MIN_PULL_REQUESTS = 2
_MIN_SHARE_OF_MENTIONS = 0.2
_MIN_BOILERPLATE_LENGTH = 120


class Group(NamedTuple):
    """A request that recurs."""

    key: str  # the `Ask.key` of its members
    members: list[Ask]  # the most central first; a pull request may have several


def recurring(comments: Sequence[ReviewComment]) -> list[Group]:
    """Return the requests that were made on several pull requests. A sentence counts for one of them at most."""
    by_key: dict[str, list[Ask]] = defaultdict(list)
    sources_by_identifier = defaultdict(set)
    for comment in _without_boilerplate(comments):
        for ask in asks.in_comment(comment):
            by_key[ask.key].append(ask)
        for identifier in identifiers.mentioned(comment.prose):
            sources_by_identifier[identifier].add(comment.source)

    groups = []
    taken: set[tuple[str, str]] = set()  # the source and the text of each sentence that is in a group
    # A sentence goes to the first group that takes it. So the keys with the most pull requests go first, and
    # among those the longest, which is the most specific.
    for key in sorted(by_key, key=lambda key: (-_source_count(by_key[key]), -len(key))):
        members = [ask for ask in by_key[key] if (ask.comment.source, ask.sentence) not in taken]
        if _is_recurrence(members) and not _is_topic(members, sources_by_identifier):
            taken.update((ask.comment.source, ask.sentence) for ask in members)
            groups.append(Group(key, _most_central_first(members)))
    return groups


def _is_recurrence(members: list[Ask]) -> bool:
    """True if asks with the same key come from enough pull requests, and at least one of the asks is complete.

    A shortened ask leaves out some of its sentence's terms. If all are shortened, the sentences only overlap, and
    may share no more than a subject. A loose ask keeps so few terms that it is not counted at all.
    """
    counted = [ask for ask in members if not ask.is_loose]
    has_complete_ask = any(not ask.is_shortened for ask in counted)
    return _source_count(counted) >= _MIN_PULL_REQUESTS and has_complete_ask


def _is_topic(members: list[Ask], sources_by_identifier: dict[str, set[str]]) -> bool:
    """True if the members ask for an identifier that far more pull requests only mention.

    `sources_by_identifier` gives the pull requests whose comments mention each identifier.
    """
    identifier = members[0].identifier  # the same for all members
    mentioning_sources = sources_by_identifier.get(identifier, ())
    return _source_count(members) < _MIN_SHARE_OF_MENTIONS * len(mentioning_sources)


def _source_count(members: Iterable[Ask]) -> int:
    return len({ask.comment.source for ask in members})


def _without_boilerplate(comments: Sequence[ReviewComment]) -> list[ReviewComment]:
    """Return the comments without the stock texts that a reviewer pastes again and again.

    A stock text is long, is not about a file, and starts with the same words as another of that reviewer's.
    """
    by_opening = defaultdict(list)
    for comment in comments:
        if not comment.path and len(comment.prose) >= _MIN_BOILERPLATE_LENGTH:
            by_opening[comment.reviewer, prose.opening(comment.prose)].append(comment)
    boilerplate = {comment for copies in by_opening.values() if len(copies) > 1 for comment in copies}
    return [comment for comment in comments if comment not in boilerplate]


def _most_central_first(members: list[Ask]) -> list[Ask]:
    """Sort asks so that the sentence that is most typical of the group comes first.

    A sentence's centrality is how many other members use each of its terms, on average. Ties go to the sentence
    that reads most like a rule: one worded as a request, then one that is not a question, then the longer one.
    """
    terms_by_sentence = {ask.sentence: wording.terms(ask.sentence) for ask in members}
    frequency = Counter(term for ask in members for term in terms_by_sentence[ask.sentence])

    def rank(ask: Ask) -> tuple[float, bool, bool, int]:
        terms = terms_by_sentence[ask.sentence]
        centrality = sum(frequency[term] - 1 for term in terms) / max(len(terms), 1)
        return (
            -centrality,
            not wording.is_request(ask.sentence),
            ask.sentence.endswith("?"),
            -len(ask.sentence),
        )

    return sorted(members, key=rank)
