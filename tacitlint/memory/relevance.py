"""Tell which documents clearly apply to a prompt. `recall` only ranks, but here the usual answer is none.

The score is BM25, made comparable between prompts and between stores, so that one bar can serve them all.
"""

import math
import re
from collections import defaultdict

from tacitlint.core import words
from tacitlint.memory.common_words import COMMON_CHINESE, COMMON_WORDS
from tacitlint.memory.index import Index, Occurrence

CLEAR = 1.0  # the score from which a document clearly applies

# BM25's k1 and b, and the length that it would take from the store. That is fixed here, since a store may
# mix lessons of one line with notes of many pages.
_SATURATION = 2.0
_LENGTH_WEIGHT = 0.75
_USUAL_BYTES = 2_000
# Documents without the word that are added to each store. In five notes, a word that three have is not common.
_PRIOR_DOCUMENTS = 1_000
# A longer prompt shares more words with any document by chance, so the sum is divided by a power of its length.
_LENGTH_EXPONENT = 0.9
_MIN_LENGTH = 8  # in terms; or one shared word would carry a prompt of two
# In a larger store the rarest word weighs more, and the best of more chance matches is higher still. So the bar
# rises with a power of that weight.
_SIZE_EXPONENT = 1.5
_BAR = 0.06  # chosen on real notes, so that fewer than one in ten unrelated prompts get any

_MAX_PASSAGE_CHARACTERS = 2_000
_LONG_PROMPT_CHARACTERS = 500
_LINE_WEIGHT = 0.7  # a single line of a long prompt has to match better, as it may belong to the paste

_WORD = re.compile(rf"{words.IDEOGRAPH}+|(?:(?!{words.IDEOGRAPH})[^\W_])+")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_COMMON_CHINESE = re.compile(COMMON_CHINESE)
_IDEOGRAPH = re.compile(words.IDEOGRAPH)


def terms(text: str) -> list[str]:
    """Return the words by which a text is matched, in lower case and without numbers or common words.

    `fogDistance` also gives "fog" and "distance". Text without spaces gives each pair of its characters.
    """
    found = []
    # Most text has no ideographs, and the simple regex is several times as quick.
    for word in (
        _ASCII_WORD.findall(text) if text.isascii() else _WORD.findall(_COMMON_CHINESE.sub(" ", text))
    ):
        if not word.isascii() and _IDEOGRAPH.match(word):
            found += [word[start : start + 2] for start in range(len(word) - 1)]
        elif word.islower():
            found.append(word)
        else:
            parts = _CAMEL_CASE_JOINT.split(word)
            found += [part.lower() for part in dict.fromkeys([word, *parts])]
    return [term for term in found if len(term) > 1 and not term.isdigit() and term not in COMMON_WORDS]


def scores(index: Index, prompt: str) -> dict[int, float]:
    """Return, by id, the score of each document that shares a term with the prompt. The index must use `terms`.

    A long paste would drown the request above or below it, so its first and last line are also scored alone.
    """
    prompt = prompt.strip()
    best = _score_passage(index, prompt)
    if len(prompt) > _LONG_PROMPT_CHARACTERS:
        for line in (prompt.partition("\n")[0], prompt.rpartition("\n")[2]):
            for document_id, score in _score_passage(index, line).items():
                best[document_id] = max(_LINE_WEIGHT * score, best.get(document_id, 0.0))
    return best


def _score_passage(index: Index, passage: str) -> dict[int, float]:
    distinct_terms = dict.fromkeys(terms(passage[:_MAX_PASSAGE_CHARACTERS]))
    occurrences_by_stem = index.occurrences(list(distinct_terms))
    document_count = index.size() + _PRIOR_DOCUMENTS
    sums: dict[int, float] = defaultdict(float)
    for occurrences in occurrences_by_stem.values():
        rarity = _rarity(len(occurrences), document_count)
        for occurrence in occurrences:
            sums[occurrence.document_id] += rarity * _prominence(occurrence)
    bar = _BAR * _rarity(1, document_count) ** _SIZE_EXPONENT
    bar *= max(len(occurrences_by_stem), _MIN_LENGTH) ** _LENGTH_EXPONENT
    return {document_id: total / bar for document_id, total in sums.items()}


def _rarity(documents_with_word: int, document_count: int) -> float:
    """Return BM25's inverse document frequency."""
    return math.log(1 + (document_count - documents_with_word + 0.5) / (documents_with_word + 0.5))


def _prominence(occurrence: Occurrence) -> float:
    """Return how much a document is about a word, from 0 to 1."""
    relative_length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * occurrence.document_bytes / _USUAL_BYTES
    return occurrence.times / (occurrence.times + _SATURATION * relative_length)
