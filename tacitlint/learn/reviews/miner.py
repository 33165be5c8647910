"""Mine lessons from review comments, without a model. Each comment that asks for a lesson is evidence for it.

A lesson is either a *fix*, which is a recognised change to a line of code and has that code as its `subject`, or
comes from a *group* of comments that make the same request in words. A group's lesson has no `subject`, and is
identified by its `key`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from tacitlint.learn.code_changes import fixes
from tacitlint.learn.mining.tally import Evidence
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.learn.reviews import changes, grouping, prose
from tacitlint.learn.reviews.asks import Ask
from tacitlint.learn.reviews.comment import ReviewComment
from tacitlint.learn.reviews.grouping import Group

_MAX_DETAIL_LENGTH = 400


def mine(
    comments: Sequence[ReviewComment], known_lessons: Iterable[ProposedLesson], earlier: Sequence[Evidence]
) -> list[Evidence]:
    """Return the evidence in all the comments.

    `known_lessons` are the lessons of other miners, for which a comment may be evidence too. `earlier` is what
    this function returned in the last run.
    """
    fix_requests = changes.find(comments, known_lessons)
    evidence = [
        Evidence(lesson, comment.source, comment.prose[:_MAX_DETAIL_LENGTH] or lesson.good)
        for comment, lesson in fix_requests
    ]

    # A fix that recurs is a better lesson than a request in words, so its comments are not grouped as well.
    already_used = _comments_of_recurring_fixes(fix_requests)
    groups = grouping.recurring([comment for comment in comments if comment not in already_used])

    for group, key in zip(groups, _lasting_keys(groups, earlier), strict=True):
        lesson = _lesson_of(group, key)
        evidence += [Evidence(lesson, ask.comment.source, ask.sentence) for ask in group.members]
    return evidence


def is_outdated(earlier: Iterable[Evidence]) -> bool:
    """True if the evidence is from a version that grouped comments by topic, and gave the groups no key."""
    return any(evidence.proposed.is_free_prose and not evidence.proposed.key for evidence in earlier)


def _comments_of_recurring_fixes(
    fix_requests: Sequence[tuple[ReviewComment, ProposedLesson]],
) -> set[ReviewComment]:
    """Return the comments that ask for a fix which was also asked for on another pull request."""
    sources_by_fix = defaultdict(set)
    for comment, lesson in fix_requests:
        sources_by_fix[lesson.identity].add(comment.source)
    return {comment for comment, lesson in fix_requests if len(sources_by_fix[lesson.identity]) > 1}


def _lesson_of(group: Group, key: str) -> ProposedLesson:
    """Return a group's lesson: its most typical sentence, with that comment's suggestion, if any, as the example."""
    typical = group.members[0]
    comment = typical.comment
    if not (comment.code and comment.suggestion):
        return ProposedLesson(typical.sentence, key=key)
    language = fixes.language_of(comment.path)
    return ProposedLesson(
        typical.sentence, bad=comment.code, good=comment.suggestion, language=language, key=key
    )


def _lasting_keys(groups: Sequence[Group], earlier: Sequence[Evidence]) -> Iterator[str]:
    """Yield a key for each group: the key of an earlier group that shares a comment with it, or else `group.key`.

    New comments can change `group.key`. Keeping the earlier key makes the user's decision on the lesson still hold.
    If there are several earlier keys, the one with the most evidence is kept.
    """
    earlier_keys = _EarlierKeys(earlier)
    evidence_counts = Counter(evidence.proposed.identity for evidence in earlier)
    reserved = {group.key for group in groups}  # two groups with one key would count as one lesson
    for group in groups:
        inherited = filter(None, map(earlier_keys.key_of, group.members))
        available = [key for key in inherited if key == group.key or key not in reserved]
        chosen = max(available, key=lambda key: evidence_counts[key], default=group.key)
        reserved.add(chosen)
        yield chosen


class _EarlierKeys:
    """Tells which group a sentence was in during the last run."""

    def __init__(self, earlier: Iterable[Evidence]) -> None:
        self._by_sentence: dict[tuple[str, str], str] = {}
        self._by_opening: dict[tuple[str, tuple[str, ...]], str] = {}
        for evidence in earlier:
            lesson = evidence.proposed
            if not lesson.is_free_prose:  # a fix, and not a group
                continue
            if lesson.key:
                self._by_sentence[evidence.source, evidence.detail] = lesson.key
            elif lesson.text == evidence.detail:
                # An older version gave a group no key, and identified it by the text of its first comment.
                # That comment is recognised by its opening words.
                opening = prose.opening(prose.clean(lesson.text))
                self._by_opening[evidence.source, opening] = lesson.text

    def key_of(self, ask: Ask) -> str | None:
        """Return the key of the earlier group that had an ask's sentence or comment, or None if no group had."""
        source = ask.comment.source
        if key := self._by_sentence.get((source, ask.sentence)):
            return key
        return self._by_opening.get((source, prose.opening(ask.comment.prose)))
