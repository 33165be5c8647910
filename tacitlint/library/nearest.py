"""Find the library's checks that a rule seems to ask for, by the phrases in `phrases.toml`.

Such a check is *near* the rule. That file has two tables of phrases for the checks. A phrase in `forbids` counts if
the rule rejects it, as in "never force push". A phrase in `demands` counts unless the rule negates it.
A search by keywords would not do: "use npm, never pnpm" has the same words as its opposite.
"""

import functools
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from tacitlint.core import negation
from tacitlint.library import catalog
from tacitlint.library.catalog import LibraryCheck
from tacitlint.papercuts import fields

_PHRASES_FILE = Path(__file__).with_name("phrases.toml")

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|;\s")
_CLAUSE_END = re.compile(r"[,:(—–]| - ")
_REJECTS_WHAT_FOLLOWS = re.compile(
    rf"{negation.REJECTION}|\b(?:ban\b|{negation.BANNED})|❌|🚫", re.IGNORECASE
)
_REJECTS_WHAT_PRECEDES = re.compile(rf"\b(?:{negation.BANNED}|(?:not|never) allowed)\b", re.IGNORECASE)
_NEGATIVE_TITLE = re.compile(negation.NEGATIVE_TITLE, re.IGNORECASE)

_BETWEEN_WORDS = r"[\s`'\"*-]*"
_ANY_WORDS = r".{0,40}?"
_ENDING = r"(?:e?s|e?d|ing)?"


def for_rule(text: str, titles: Sequence[str]) -> list[LibraryCheck]:
    """Return the checks that are near a rule.

    `titles` are the headings above the rule and any line that introduces its list, such as "Never:", outermost first.
    A negative title rejects every phrase in `forbids`, but does not negate one in `demands`.
    """
    prose = fields.one_line(fields.FENCE.sub("", text)).replace("’", "'")
    nearest_titles = titles[-2:]  # a title further up may be about other rules
    is_under_ban = any(_NEGATIVE_TITLE.search(title) for title in nearest_titles)
    near_ids = set()
    for sentence in _SENTENCE_END.split(prose):
        for check_id, phrases in _phrases("forbids").items():
            if any(is_under_ban or _is_forbidden(match) for match in phrases.finditer(sentence)):
                near_ids.add(check_id)
        for check_id, phrases in _phrases("demands").items():
            if any(not _is_negated(match) for match in phrases.finditer(sentence)):
                near_ids.add(check_id)
    return [check for check in catalog.all_checks() if check.id in near_ids]


def words_for(check_id: str) -> list[str]:
    """Return the words of a check's phrases, each once."""
    phrases = [phrase for table in _tables().values() for phrase in table.get(check_id, [])]
    return list(dict.fromkeys(word for phrase in phrases for word in re.split(r"[ |]", phrase)))


def _is_forbidden(phrase: re.Match[str]) -> bool:
    """True if a phrase is rejected in its sentence, as in "never force push" or "force pushes are not allowed"."""
    before, after = phrase.string[: phrase.start()], phrase.string[phrase.end() :]
    return bool(_REJECTS_WHAT_FOLLOWS.search(before) or _REJECTS_WHAT_PRECEDES.search(after))


def _is_negated(phrase: re.Match[str]) -> bool:
    """True if a word such as "not" stands before a phrase, in the same clause."""
    clause = _CLAUSE_END.split(phrase.string[: phrase.start()])[-1]
    return _REJECTS_WHAT_FOLLOWS.search(clause) is not None


@functools.cache
def _tables() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(_PHRASES_FILE.read_text(encoding="utf-8"))


@functools.cache
def _phrases(table: str) -> dict[str, re.Pattern[str]]:
    """Return, for each check in one table of the file, a regex that finds any of its phrases."""
    return {
        check_id: re.compile("|".join(map(_as_regex, phrases)), re.IGNORECASE)
        for check_id, phrases in _tables()[table].items()
    }


def _as_regex(phrase: str) -> str:
    """Return a regex for a phrase such as `skip|bypass ... hook`, in which `...` stands for a few other words."""
    return _BETWEEN_WORDS.join(_ANY_WORDS if word == "..." else _word_regex(word) for word in phrase.split())


def _word_regex(word: str) -> str:
    """Return a regex for a word of a phrase, in which `|` separates alternatives, as in `skip|bypass`.

    The regex allows an ending such as "-ing", but does not match inside a longer word.
    """
    alternatives = []
    for alternative in word.split("|"):
        start = r"(?<!\w)" if alternative[0].isalnum() else ""
        end = rf"{_ENDING}(?!\w)" if alternative[-1].isalnum() else ""
        literal = re.escape(alternative)
        if "`" in alternative:  # a backtick marks code, whose case must match
            literal = f"(?-i:{literal})"
        alternatives.append(start + literal + end)
    return f"(?:{'|'.join(alternatives)})"
