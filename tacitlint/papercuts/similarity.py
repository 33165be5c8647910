"""Compare the wording of two lessons. Only the plainest cases are decided here; the rest is for a person."""

import functools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from tacitlint.core import negation, words
from tacitlint.papercuts import fields

_NEAR_VERBATIM_RATIO = 0.9
# Two texts that reach `_NEAR_VERBATIM_RATIO` each have at least this share of their words in the other text.
# The ratio is 2 * shared / (length + other_length), so the share is at least 0.9 / (2 - 0.9).
_MIN_SHARED_WORDS = 0.81
_STOP_WORDS = words.STOP_WORDS - {"before", "after"}  # these two tell a lesson from its opposite
_COMPARISON = re.compile(r"[=!<>]=+")
_MIN_COSINE = 0.6
# The overlap of two texts is the share of their word stems that both have.
_MIN_OVERLAP = 0.35
_MIN_OVERLAP_WITH_SAME_CODE = 0.15
_STEM_LENGTH = 5


class _Wording:
    """What a lesson asks for, without its reason or examples, in the form in which it is compared."""

    def __init__(self, lesson: str) -> None:
        self.summary = fields.summary(lesson)
        self.words = [word for word in words.tokens(self.summary) if word not in _STOP_WORDS]
        # Repeated words are numbered, so that a set keeps them all: "a b a" gives (a, 0), (a, 1) and (b, 0).
        self.numbered_words: set[tuple[str, int]] = set()
        for word, count in Counter(self.words).items():
            self.numbered_words.update((word, number) for number in range(count))
        # The quoted code, the numbers, and whether the text is negated. If two texts differ in a few words, they
        # are repeats only if these facts are equal.
        self.facts = (
            tuple(fields.code_spans(self.summary)),
            tuple(re.findall(r"\d+", self.summary)),
            negation.is_negative(self.summary),
        )

    def repeats(self, other: "_Wording") -> bool:
        """True if both say the same in nearly the same words."""
        if not self.words or not other.words:  # one has nothing but stop words or symbols
            return self.summary == other.summary
        if self.words == other.words:
            # `words` lacks symbols such as `==`, and stop words even if they are code, as `any` or `is` may be.
            # So compare the symbols and the code too.
            has_same_comparisons = _COMPARISON.findall(self.summary) == _COMPARISON.findall(other.summary)
            return has_same_comparisons and self._has_code_of(other) and other._has_code_of(self)
        if self.facts != other.facts:
            return False
        # `SequenceMatcher` is slow, so first try a cheap upper bound: the same ratio, ignoring word order.
        shared_count = len(self.numbered_words & other.numbered_words)
        ratio_in_any_order = 2 * shared_count / (len(self.words) + len(other.words))
        if ratio_in_any_order < _NEAR_VERBATIM_RATIO:
            return False
        return SequenceMatcher(a=self.words, b=other.words).ratio() >= _NEAR_VERBATIM_RATIO

    def _has_code_of(self, other: "_Wording") -> bool:
        """True if this text contains each code span of `other`, in the same order, in backticks or not."""
        rest = self.summary.lower()
        for span in fields.code_spans(other.summary):
            if not span:  # a span such as ` ` was stripped to "", which `partition` refuses
                continue
            code = span if span == "()" else span.lower().removesuffix("()")  # `load()` is the same as `load`
            _, found, rest = rest.partition(code)
            if not found:
                return False
        return True


@functools.lru_cache(maxsize=4096)  # each of many lessons may be compared with each candidate
def _wording_of(lesson: str) -> _Wording:
    return _Wording(lesson)


def is_repeat(first_lesson: str, second_lesson: str) -> bool:
    """True if two lessons ask for the same thing in nearly the same words."""
    return _wording_of(first_lesson).repeats(_wording_of(second_lesson))


class RepeatFinder:
    """Finds the repeats among many lessons without comparing every pair, by prefix filtering.

    Two lessons that share most of their words also share one of the few rarest words of each. So each lesson is
    indexed under keys made from its rarest words, and is compared only with lessons that have a key in common.
    """

    def __init__(self, lessons: Sequence[str]) -> None:
        self._wordings = [_Wording(lesson) for lesson in lessons]
        self._frequency = Counter(word for wording in self._wordings for word in wording.numbered_words)
        self._indexes_by_key: dict[object, list[int]] = defaultdict(list)
        for index, wording in enumerate(self._wordings):
            for key in self._keys(wording):
                self._indexes_by_key[key].append(index)

    def earlier_repeats(self, index: int) -> Iterator[int]:
        """Yield the index of each earlier lesson that the lesson at `index` repeats, perhaps more than once."""
        wording = self._wordings[index]
        for key in self._keys(wording):
            for other_index in self._indexes_by_key[key]:  # in rising order
                if other_index >= index:
                    break
                if self._wordings[other_index].repeats(wording):
                    yield other_index

    def _keys(self, wording: _Wording) -> list[object]:
        """Return the keys to index a lesson under. Two lessons that repeat each other have a key in common."""
        # An exact repeat has the same words, but its `facts` may differ, as when it leaves out the backticks.
        exact_key = tuple(wording.words) or wording.summary
        # A near repeat has the same `facts`, and lacks at most `max_unshared` of this lesson's words. So it has
        # at least one of any `max_unshared + 1` words. The rarest are taken, since few other lessons have them.
        rarest_first = sorted(wording.numbered_words, key=lambda word: (self._frequency[word], word))
        max_unshared = len(rarest_first) - math.ceil(_MIN_SHARED_WORDS * len(rarest_first))
        near_keys = [(word, wording.facts) for word in rarest_first[: max_unshared + 1]]
        return [exact_key, *near_keys]


def sharpens(new: str, old: str) -> bool:
    """True if the new wording has all the code and keywords of the old one, and more keywords."""
    keeps_code = set(fields.code_spans(old)) <= set(fields.code_spans(new))
    return keeps_code and words.keywords(old) < words.keywords(new)


def are_alike(first: str, second: str, cosine: float | None) -> bool:
    """True if two texts seem to say the same.

    `cosine` is the similarity of their embeddings, or None if there are no embeddings. The test is loose: good
    enough to suggest to a person that the two are the same, but not to merge them without asking.
    """
    if cosine is not None and cosine >= _MIN_COSINE:
        return True
    overlap = words.jaccard(_stems(first), _stems(second))
    if quoted_code(first) & quoted_code(second):
        return overlap >= _MIN_OVERLAP_WITH_SAME_CODE
    return overlap >= _MIN_OVERLAP


def quoted_code(text: str) -> set[str]:
    """Return what a text has in backticks. `load` and `load()` are the same."""
    return {span.removesuffix("()") for span in fields.code_spans(text)}


def _stems(text: str) -> set[str]:
    return {word[:_STEM_LENGTH] for word in words.keywords(text)}
