"""Reduce a reviewer's short request to a few terms, so that "Needs a test" and "Please add tests" are equal.

A *term* is an identifier, or the stem of a meaningful word. A request's *wording* is its terms and its *direction*,
which says what to do about them. Both requests above have the direction "add" and the one term "test".
"""

import itertools
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.core import negation, words
from tacitlint.learn.reviews import identifiers

_MIN_TERMS = 2
_MAX_TERMS = 7
_MIN_SHARE_OF_TERMS = 0.6
_STEM_LENGTH = 6
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
_ADDITION = re.compile(r"\b(?:add(?:ed|ing)?|missing|needs?(?! to))\b", re.IGNORECASE)
_REMOVING = (
    "remove removed removing delete deleted drop dropped unnecessary unneeded redundant extra superfluous"
)
_REMOVING_WORDS = frozenset(_REMOVING.split())
# Politeness, reasons and words that fit any request.
_HEDGES = """
    please pls could maybe perhaps probably possibly just think guess believe suggest consider prefer let lets
    must might may better good nice worth want like seems seem looks look really actually still well quite few
    nit nits nitpick micronit minor small tiny style optional suggestion imo imho wdyt btw sure right ok okay yes
    here same above below again now elsewhere other others something some one more bit get make up
    add added adding missing need needs use using used change changed changes fix fixed
    line lines code thing things sense way pr necessary
    easier easy read readable readability clear clearer clarity cleaner simpler consistent consistency useful helpful
    no not never don doesn isn shouldn didn avoid without d ll m re ve e g
"""
_IGNORED_WORDS = frozenset(_HEDGES.split()) | _REMOVING_WORDS
_REQUEST = re.compile(
    r"""
    \b(?:please|pls|should|must|needs?|let'?s|consider|missing|(?:can|could)[ ](?:you|we)|(?:you|we)[ ](?:can|could))\b
    | ^(?:maybe[ ])?(?:add|avoid|don'?t|do[ ]not|drop|extract|keep|move|never|prefer|put|remove|update|use)\b
    | [请应]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DOUBT = re.compile(
    r"^(?:why|what)\b|\bdo (?:we|you) (?:\w+ )?need\b|\b(?:am I|I'm|I am|be) missing\b", re.IGNORECASE
)
_NO_COMPLAINT = re.compile(
    r"""
    \b(?: i | why | what | where | when | how | did | was | do[ ]we )\b  # a question or a thought
    | \b(?: nice | great | good | love | awesome | thanks | thank )\b  # praise
    | ^(?: added | addressed | changed | done | fixed | moved | removed | renamed | updated | will )\b  # an answer
    """,
    re.IGNORECASE | re.VERBOSE,
)
_REASON_OR_ASIDE = re.compile(
    r"\b(?:because|since|so|as it|otherwise|for better|to (?:avoid|make|keep|prevent|ensure))\b[^,;]*"
    r"|(?<!\S)\([^()]*\)",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(r"(?:[,;]| -| and(?= (?:use|add|call|then)\b)) ")
_ALTERNATIVE = re.compile(r"\b(?:instead of|rather than)\b", re.IGNORECASE)


class Wording(NamedTuple):
    """The direction and the terms of a request."""

    direction: str  # "add", "remove", "keep", "not", or "" if the terms say it all
    terms: tuple[str, ...]  # sorted; a term that follows "instead of" or "rather than" starts with "-"

    def __str__(self) -> str:
        return " ".join([self.direction, *self.terms]).strip()

    def shortened(self) -> Iterator["Wording"]:
        """Yield each wording that results from leaving out a few of the terms."""
        fewest = max(_MIN_TERMS, math.ceil(_MIN_SHARE_OF_TERMS * len(self.terms)))
        for size in range(fewest, len(self.terms)):
            for part in itertools.combinations(self.terms, size):
                yield Wording(self.direction, part)


def requests_in(sentence: str, is_whole_comment: bool) -> Iterator[Wording]:
    """Yield the wording of each short request in a sentence.

    A clause normally needs a word such as "please" or "should" to count. But if the whole review comment is one
    clause, such as "Trailing whitespace", it is taken for a complaint, which counts as a request too, unless it is
    a question, a thought, praise or an answer.
    """
    clauses = _CLAUSE_BREAK.split(_REASON_OR_ASIDE.sub("", sentence))
    is_complaint = is_whole_comment and len(clauses) == 1 and not _NO_COMPLAINT.search(sentence)
    for clause in clauses:
        if (is_complaint or is_request(clause)) and (wording := _wording_of(clause)):
            yield wording


def is_request(text: str) -> bool:
    """True if the text is worded as a request, as with "please", "should" or an imperative.

    A doubt such as "Do we need this?" is not a request, though it has such a word.
    """
    return bool(_REQUEST.search(text)) and not _DOUBT.search(text)


def terms(text: str) -> set[str]:
    """Return the identifiers of a text, and the stems of its words, except numbers and filler such as "please"."""
    keywords = words.keywords(identifiers.without_code(text)) - _IGNORED_WORDS
    stems = {_ENDING.sub("", word)[:_STEM_LENGTH] for word in keywords if not word.isdigit()}
    return stems | identifiers.mentioned(text)


def _wording_of(clause: str) -> Wording | None:
    """Return the wording of a clause, or None if it has too few or too many terms to be compared."""
    wanted, *rejected = _ALTERNATIVE.split(clause)  # "wanted instead of rejected"
    all_terms = terms(wanted) | {f"-{term}" for text in rejected for term in terms(text)}
    prose = identifiers.without_code(clause)
    direction = _direction_of(prose)
    if _MIN_TERMS <= len(all_terms) <= _MAX_TERMS:
        return Wording(direction, tuple(sorted(all_terms)))
    # One ordinary word is enough only if the clause asks to remove or add that thing.
    if len(all_terms) == 1 and not identifiers.mentioned(clause):
        if direction == "remove":  # "Extra space"
            return Wording("remove", tuple(all_terms))
        if not direction and _ADDITION.search(prose):  # "Add a test"
            return Wording("add", tuple(all_terms))
    return None


def _direction_of(prose: str) -> str:
    """Return "remove" for "drop X", "keep" for "don't drop X", "not" for any other negation, and otherwise ""."""
    tokens = words.tokens(prose)
    is_negative = negation.is_negative(prose) or "t" in tokens  # the end of "shouldn't"
    if any(token in _REMOVING_WORDS for token in tokens):
        return "keep" if is_negative else "remove"
    return "not" if is_negative else ""
