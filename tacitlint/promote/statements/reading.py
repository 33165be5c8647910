"""Apply the cue table to a lesson's rule."""

import copy
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.promote import vocabulary
from tacitlint.promote.draft import Decline
from tacitlint.promote.statements import cues

_FIRST_SPAN = 0xE000
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)\s+|[。！？；]|\n\s*\n|\n\s*(?:[-*+]|\d+[.)]) ")


class Statement(NamedTuple):
    """One cue that was found, with the code spans in each of its roles."""

    sentence: int
    head: str  # what stands before the cue in its sentence
    tail: str
    bad: list[str]
    good: list[str]
    place: list[str]
    thing: list[str]
    part: list[str]


class Reading:
    def __init__(self, text: str) -> None:
        self.spans: list[str] = []
        plain = re.sub("[\ue000-\uefff]", "", text)
        masked = re.sub(r"\*\*|__", "", fields.CODE_SPAN.sub(self._mask, plain)).replace("’", "'")
        self.sentences = [
            " ".join(own.split()).lstrip("-* ") for own in _SENTENCE_END.split(masked) if own.strip()
        ]
        self.text = " ".join(self.sentences)

    def _mask(self, span: re.Match[str]) -> str:
        self.spans.append(" ".join(span[2].split()))
        return chr(_FIRST_SPAN + min(len(self.spans) - 1, 0xFFF))

    def as_one_sentence(self) -> "Reading":
        joined = copy.copy(self)
        joined.sentences = [self.text]
        return joined

    def unmask(self, text: str) -> list[str]:
        return [self.spans[ord(char) - _FIRST_SPAN] for char in re.findall(cues.SPAN, text)]

    def find(self, patterns: Sequence[re.Pattern[str]]) -> Iterator[Statement]:
        """Where two cues overlap, the one earlier in the table counts."""
        for number, sentence in enumerate(self.sentences):
            taken: set[int] = set()
            for found in (found for pattern in patterns for found in pattern.finditer(sentence)):
                if taken.isdisjoint(range(*found.span())):
                    taken.update(range(*found.span()))
                    roles = (self.unmask(found.groupdict().get(role) or "") for role in cues.ROLES)
                    yield Statement(number, sentence[: found.start()], sentence[found.end() :], *roles)

    def recommended(self) -> list[str]:
        return list(
            dict.fromkeys(span for own in self.find(cues.BANS + cues.RECOMMENDS) for span in own.good)
        )

    def scope(self, statement: Statement) -> list[str]:
        """The places that a statement is about: those of its own sentence, or else of an earlier one."""
        excepted = self.exceptions()
        for number in range(statement.sentence, -1, -1):
            found = [span for own in self.find(cues.SCOPES) if own.sentence == number for span in own.place]
            if places := [span for span in found if vocabulary.is_place(span) and span not in excepted]:
                return places
        earlier = self.unmask(" ".join([*self.sentences[: statement.sentence], statement.head]))
        named = [span for span in earlier if vocabulary.is_place(span) and span not in statement.bad]
        return named[-1:] if cues.THERE.search(statement.tail) else []

    def exceptions(self) -> list[str]:
        found = [span for own in self.find(cues.EXCEPTIONS) for span in own.place]
        return [span for span in found if vocabulary.is_place(span)]

    def require_no_hedge(self) -> None:
        if hedge := cues.HEDGES.search(self._without_places(self.text)):
            raise Decline(f'it has a condition ("{hedge[0]}") that takes judgement')

    def require_unconditional(self, statement: Statement, any_subject: bool = False) -> None:
        """Decline a statement that its own words narrow, since a check would block more than it says."""
        self.require_no_hedge()
        if cues.THERE.search(cues.CLAUSE_ENDS.split(statement.tail)[0]) and not self.scope(statement):
            raise Decline('it does not say where "there" is')
        after = self._without_places(statement.tail)
        tail = cues.CLAUSE_ENDS.split(after)[0]
        if afterthought := cues.AFTERTHOUGHT.match(after, len(tail)):
            tail += f" {afterthought[1]}"
        head = self._without_places(statement.head)
        title, _, rest = head.replace("：", ":").rpartition(":")
        if not re.search(r"(?i)\b(?:if|when)", rest):  # what comes before "so" is a reason
            rest = re.split(r"\b(?:so|which means)\b", rest)[-1]
        *earlier, subject = re.split(r"[,，—–→]| - |\bso\b", rest)
        leads = [own for own in (title, *earlier) if cues.CONDITIONS.match(own.lstrip("(*-# "))]
        # With a place named, the subject only describes it: "Components (`src/ui/`) never …".
        may_describe: object = (any_subject or self.scope(statement)) and not cues.CONDITIONS.search(subject)
        may_describe = may_describe or cues.TOPIC.match(subject)
        for words in (tail, *leads, "" if may_describe else subject):
            if left := " ".join(cues.EMPTY_WORDS.sub(" ", re.sub(cues.SPAN, "code_span", words)).split()):
                shown = re.sub(cues.SPAN, "…", words).strip(" .")
                raise Decline(f'"{shown or left}" narrows it in a way that a check cannot see')

    def _without_places(self, text: str) -> str:
        def drop(found: re.Match[str]) -> str:
            return " " if all(map(vocabulary.is_place, self.unmask(found[0]))) else found[0]

        for pattern in (*cues.EXCEPTIONS, cues.NOT_IN_TESTS, cues.IN_TESTS, *cues.SCOPES):
            text = pattern.sub(drop, text)
        return text


def read(papercut: Papercut) -> Reading:
    """The Rule field where there is one, and never the story."""
    text = papercut.text_in_context
    return Reading(fields.text_of(text, fields.RULE) or fields.text_of(text, ""))
