"""Work out what a review comment asks for, as a key that is equal for comments that ask for the same thing.

A sentence that asks for an identifier, or rejects one, gets a key such as "use size_t" or "avoid printf". Any other
request gets a key from its *terms*, which are its identifiers and the stems of its meaningful words: "Please add
tests" gets "words add test".
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.learn.code_changes.line_tokens import NAME
from tacitlint.learn.reviews import identifiers, prose, wording
from tacitlint.learn.reviews.comment import ReviewComment

_MAX_NEW_NAMES = 2  # a suggestion that brings in more is a rewrite
_MAX_LOOSE_TERMS = 2
_MAX_LENGTH_FOR_WORDING = 400  # in a longer comment, a short clause is rarely the point
# These recur, but say nothing about how to write the code.
_PROCEDURE = re.compile(
    r"""
    \b(?: CLA | contributor[ ]licen[cs]e | rebas\w+ | squash\w* | (?:merge|resolve(?:[ ]the)?)[ ]conflicts?
        | (?:cross|double).check | (?:take|have)[ ]a(?:nother)?[ ]look | let[ ](?:me|us)[ ]know | feel[ ]free
        | update[ ](?:the|your)[ ]branch | address[ ](?:the[ ])?(?:review[ ])?(?:comments|feedback) )\b
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Ask(NamedTuple):
    """One reading of what a sentence of a comment asks for. A sentence may have several."""

    key: str  # such as "use size_t"
    sentence: str
    comment: ReviewComment
    identifier: str = ""  # the code that the sentence asks for or rejects; empty if the key is made of terms
    is_shortened: bool = False  # the key leaves out some of the sentence's terms
    is_loose: bool = False  # the key keeps so few terms that it may name only a topic


def in_comment(comment: ReviewComment) -> Iterator[Ask]:
    """Yield the asks of each sentence in a comment: those for identifiers, or if there are none, those by wording.

    A long comment gives no asks by wording, and nor does a sentence about procedure, such as "Please rebase".
    """
    for sentence in prose.sentences(comment.prose):
        if asks := _for_identifiers(sentence, comment):
            yield from asks
        elif len(comment.prose) <= _MAX_LENGTH_FOR_WORDING and not _PROCEDURE.search(sentence):
            yield from _by_wording(sentence, comment)


def _for_identifiers(sentence: str, comment: ReviewComment) -> list[Ask]:
    """Return a "use" ask for each identifier that a sentence wants, and an "avoid" ask for each that it rejects.

    An identifier that is both wanted and rejected gives no ask.
    """
    mentioned = identifiers.mentioned(sentence)
    if not mentioned:
        return []
    request = identifiers.requested(sentence)
    wanted = set(map(identifiers.identifier, request.wanted))
    rejected = set(map(identifiers.identifier, request.rejected))
    names_in_code = set(NAME.findall(comment.code))
    # An identifier is also wanted if the sentence mentions it and the comment's suggested code introduces it.
    new_names = set(NAME.findall(comment.suggestion)) - names_in_code
    if len(new_names) <= _MAX_NEW_NAMES:
        wanted |= mentioned & new_names
    wanted -= names_in_code  # the reviewer cannot be asking for a name that the code already has
    # `identifier` gives "" for code that is too common to compare, such as `None`.
    return [
        *(Ask(f"use {name}", sentence, comment, name) for name in sorted(wanted - rejected) if name),
        *(Ask(f"avoid {name}", sentence, comment, name) for name in sorted(rejected - wanted) if name),
    ]


def _by_wording(sentence: str, comment: ReviewComment) -> Iterator[Ask]:
    """Yield an ask for each request in a sentence, and more asks that each leave out a few of the request's terms.

    The shortened asks let two sentences match although one has an extra word.
    """
    for request in wording.requests_in(sentence, is_whole_comment=sentence == comment.prose):
        yield Ask(f"words {request}", sentence, comment)
        for shortened in request.shortened():
            is_loose = len(shortened.terms) <= _MAX_LOOSE_TERMS
            yield Ask(f"words {shortened}", sentence, comment, is_shortened=True, is_loose=is_loose)
