"""Score documents against a prompt, to tell which clearly apply. For most prompts, no document does.

A plain BM25 score grows with the length of the prompt and with the size of the index. Here it is divided by a
threshold that grows likewise, so that a score of `CLEAR` means the same for every prompt and every index.
"""

import math
import re
from collections import defaultdict

from tacitlint.core import words
from tacitlint.memory.common_words import COMMON_CHINESE, COMMON_WORDS
from tacitlint.memory.index import Index, Occurrence

CLEAR = 1.0  # the score from which a document clearly applies

_SATURATION = 2.0  # BM25's k1
_LENGTH_WEIGHT = 0.75  # BM25's b
# Stands in for BM25's average document length, since an index may mix one-line lessons with notes of many pages.
_USUAL_BYTES = 2_000
# Rarity is computed as if the index also had this many documents without the word. Otherwise a word that is in
# three of only five notes would count as common.
_PRIOR_DOCUMENTS = 1_000
# A longer prompt shares more words with any document by chance, so the threshold rises with its length.
_LENGTH_EXPONENT = 0.9
_MIN_LENGTH = 8  # in terms. Without a minimum, one shared word would be enough for a two-word prompt.
# In a larger index a rare word weighs more, and more documents can match by chance. So the threshold rises
# faster than the weight of the rarest word does.
_SIZE_EXPONENT = 1.5
_BASE_THRESHOLD = 0.06  # chosen on real notes, so that fewer than one in ten unrelated prompts match any note

_MAX_PASSAGE_CHARACTERS = 2_000
_LONG_PROMPT_CHARACTERS = 500
_LINE_WEIGHT = 0.7  # a single line of a long prompt has to match better, as it may be pasted text

# A run of ideographs, or a run of other letters and digits.
_WORD = re.compile(rf"{words.IDEOGRAPH}+|(?:(?!{words.IDEOGRAPH})[^\W_])+")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")
_COMMON_CHINESE = re.compile(COMMON_CHINESE)
_IDEOGRAPH = re.compile(words.IDEOGRAPH)


def terms(text: str) -> list[str]:
    """Return the words by which a text is matched, in lower case.

    Numbers, single characters and common words are left out. `fogDistance` gives "fogdistance", "fog" and
    "distance". A run of ideographs, which has no spaces to split at, gives each pair of adjacent characters.
    """
    found = []
    for word in _split_into_words(text):
        if not word.isascii() and _IDEOGRAPH.match(word):
            found += [word[start : start + 2] for start in range(len(word) - 1)]
        elif word.islower():
            found.append(word)
        else:
            parts = _CAMEL_CASE_JOINT.split(word)
            # `fromkeys` drops the duplicate when the word is its own only part.
            found += [part.lower() for part in dict.fromkeys([word, *parts])]
    return [term for term in found if len(term) > 1 and not term.isdigit() and term not in COMMON_WORDS]


def scores(index: Index, prompt: str) -> dict[int, float]:
    """Return, by id, the score of each document that shares a term with the prompt.

    The index must have been opened with `split=terms`.
    """
    prompt = prompt.strip()
    best_scores = _score_passage(index, prompt)
    if len(prompt) > _LONG_PROMPT_CHARACTERS:
        # A long prompt is often pasted text with a short request above or below it. The pasted words would
        # outweigh the request, so the first line and the last line are also scored alone.
        first_line = prompt.partition("\n")[0]
        last_line = prompt.rpartition("\n")[2]
        for line in (first_line, last_line):
            for document_id, score in _score_passage(index, line).items():
                best_scores[document_id] = max(_LINE_WEIGHT * score, best_scores.get(document_id, 0.0))
    return best_scores


def _split_into_words(text: str) -> list[str]:
    """Return the runs of letters and digits in a text, after removing the common Chinese words."""
    if text.isascii():  # most text is, and the simple regex is several times as quick
        return _ASCII_WORD.findall(text)
    return _WORD.findall(_COMMON_CHINESE.sub(" ", text))


def _score_passage(index: Index, passage: str) -> dict[int, float]:
    """Return, by id, each document's BM25 score for the start of a passage, divided by the threshold."""
    distinct_terms = dict.fromkeys(terms(passage[:_MAX_PASSAGE_CHARACTERS]))
    occurrences_by_stem = index.occurrences(list(distinct_terms))
    document_count = index.size() + _PRIOR_DOCUMENTS
    bm25_by_id: dict[int, float] = defaultdict(float)
    for occurrences in occurrences_by_stem.values():
        rarity = _rarity(len(occurrences), document_count)
        for occurrence in occurrences:
            bm25_by_id[occurrence.document_id] += rarity * _prominence(occurrence)
    threshold = _threshold(term_count=len(occurrences_by_stem), document_count=document_count)
    return {document_id: bm25 / threshold for document_id, bm25 in bm25_by_id.items()}


def _threshold(term_count: int, document_count: int) -> float:
    """Return the BM25 score from which a document clearly applies to a passage of `term_count` terms."""
    highest_rarity = _rarity(documents_with_word=1, document_count=document_count)
    size_factor: float = highest_rarity**_SIZE_EXPONENT
    length_factor: float = max(term_count, _MIN_LENGTH) ** _LENGTH_EXPONENT
    return _BASE_THRESHOLD * size_factor * length_factor


def _rarity(documents_with_word: int, document_count: int) -> float:
    """Return BM25's inverse document frequency."""
    return math.log(1 + (document_count - documents_with_word + 0.5) / (documents_with_word + 0.5))


def _prominence(occurrence: Occurrence) -> float:
    """Return BM25's term frequency part, from 0 to 1: higher if the word is frequent and the document short."""
    relative_length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * occurrence.document_bytes / _USUAL_BYTES
    return occurrence.times / (occurrence.times + _SATURATION * relative_length)
