"""Sort the code that a text quotes in backticks into rejected, wanted and merely mentioned.

"Use `uv`, not `pip`, in `ci.sh`" wants `uv`, rejects `pip` and mentions `ci.sh`. The code that a lesson rejects is
its mistake, and the code that it wants is its remedy. Only plain wording is understood. Code in any other wording
counts as mentioned, and makes two texts neither agree nor oppose each other.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.core import negation
from tacitlint.papercuts import fields

Code = tuple[str, ...]  # the tokens of a code span

_TOKEN = re.compile(r"[\w-]+(?::[\w-]+)*|[=!<>&|+*?:]+|\S")  # a name such as `test:unit`, or an operator
_ANY_ARGUMENTS = re.compile(r"\((?:\.\.\.|…)?\)$")  # the `()` or `(...)` after a function's name
_SPAN = "\ue000"  # a private-use character, which stands for a code span
_GAP = r"[\s*_:：]*"
_VERB = r"(?:us(?:e|ing)|run(?:ning)?|call(?:ing)?|import|write|pass|add|invoke|execute|使用|用)"
# What may stand between the word that decides and the code, as in "never use a bare `a`, `b` or ".
_UP_TO_CODE = (
    rf"(?:{_GAP}(?:{_VERB}|ever|directly|an?|the|raw|bare|plain|native))*{_GAP}"
    rf"(?:{_SPAN}[\s,/、]*(?:(?:or|nor|and)\s+)?)*\Z"
)
_REJECTS = re.compile(
    rf"(?:{negation.REJECTION}|\b{negation.BANNED}|❌|{negation.ORDER_IN_CHINESE}){_UP_TO_CODE}",
    re.IGNORECASE,
)
_IS_BANNED = re.compile(rf"\s+is\s+(?:{negation.BANNED}|deprecated|not allowed)", re.IGNORECASE)
_WANTS = re.compile(
    rf"(?:(?<![a-z])(?:{_VERB}|prefer|always|needs|with|via|through)){_UP_TO_CODE}", re.IGNORECASE
)
_WITHOUT = re.compile(rf"\bwithout{_UP_TO_CODE}", re.IGNORECASE)
# After these words a ban is about a situation, and no longer about the code: "never run `a` before `b`".
_CONDITION = re.compile(r"\s+(?:without|with|before|after|while|until|when|if|twice)\b", re.IGNORECASE)
_SUPPOSES = re.compile(r"\bif\b", re.IGNORECASE)
_END_OF_CLAUSE = re.compile(rf"[.;!?—|(。；，]|(?<!{_SPAN}),")
_INSISTS = re.compile(r"\b(?:always|never|must|only)\b|必须|一律", re.IGNORECASE)
_CONTEXT_LENGTH = 200  # of the text before a span that is read


class Stance(NamedTuple):
    rejected: list[Code]
    wanted: list[Code]
    mentioned: list[Code]
    insists: bool  # it says "always" or the like

    @classmethod
    def of(cls, text: str) -> "Stance":
        """Return the stance of a text. Fenced blocks of code are ignored."""
        prose = fields.one_line(fields.FENCE.sub("", text)).replace("’", "'").replace(_SPAN, "")
        # Each span is masked by one character, so that its code is not read as words of the sentence.
        masked = fields.CODE_SPAN.sub(_SPAN, prose)
        stance = cls([], [], [], insists=_INSISTS.search(masked) is not None)
        for span, mask in zip(fields.CODE_SPAN.finditer(prose), re.finditer(_SPAN, masked), strict=True):
            code = tuple(_TOKEN.findall(_ANY_ARGUMENTS.sub("", span["code"].strip())))
            before, after = masked[: mask.start()][-_CONTEXT_LENGTH:], masked[mask.end() :]
            if code:
                stance._list_for(before, after).append(code)
        return stance

    def _list_for(self, before: str, after: str) -> list[Code]:
        """Return the list in which a code span belongs, judging by the text before and after the span."""
        clause = _END_OF_CLAUSE.split(before)[-1]
        if without := _WITHOUT.search(clause):  # "never commit without `-s`" wants `-s`
            return self.wanted if negation.is_negative(clause[: without.start()]) else self.rejected
        if _REJECTS.search(clause) or _IS_BANNED.match(after):
            return self.mentioned if _CONDITION.match(after) else self.rejected
        if _WANTS.search(clause) and not negation.is_negative(clause) and not _SUPPOSES.search(clause):
            return self.wanted
        return self.mentioned

    @property
    def quoted(self) -> set[Code]:
        return {*self.rejected, *self.wanted, *self.mentioned}

    def agrees_with(self, lesson: "Stance") -> bool:
        """True if this text forbids the mistake that `lesson` is about, or clearly demands its remedy.

        The remedy counts only if this text rejects no code, and quotes all the code that `lesson` mentions.
        """
        if self._takes_other_side(lesson):
            return False
        if self.rejected:
            return any(map(lesson._marks_mistake, self.rejected))
        # A text may want a name for an unrelated purpose, as in "use `json.dumps` for keys". So wanted code
        # counts only if the text insists, or if the code is a command.
        demanded = [code for code in self.wanted if self.insists or _is_command(code)]
        quotes_all_that_lesson_mentions = set(lesson.mentioned) <= self.quoted
        return any(map(lesson._marks_remedy, demanded)) and quotes_all_that_lesson_mentions

    def opposes(self, lesson: "Stance") -> bool:
        """True if this text wants the mistake of `lesson` or rejects its remedy, and agrees with it on neither."""
        rejects_mistake = any(map(lesson._marks_mistake, self.rejected))
        wants_remedy = any(map(lesson._marks_remedy, self.wanted))
        return self._takes_other_side(lesson) and not rejects_mistake and not wants_remedy

    def _takes_other_side(self, lesson: "Stance") -> bool:
        """True if this text wants the mistake of `lesson`, or rejects its remedy."""
        if not lesson.wanted:
            # With no remedy to compare, any part of a rejected span may be the mistake. Only a whole span counts.
            return any(code in lesson.rejected for code in self.wanted)
        return any(map(lesson._marks_mistake, self.wanted)) or any(map(lesson._marks_remedy, self.rejected))

    def _marks_mistake(self, code: Code) -> bool:
        """True if `code` is part of the rejected code, and not of the wanted code.

        In "Use `npm ci`, not `npm install`", `install` marks the mistake, and `npm` does not.
        """
        return _is_in_any(code, self.rejected) and not _is_in_any(code, self.wanted)

    def _marks_remedy(self, code: Code) -> bool:
        """True if `code` is part of the wanted code, and not of the rejected code."""
        return _is_in_any(code, self.wanted) and not _is_in_any(code, self.rejected)


def _is_command(code: Code) -> bool:
    """True for code that starts with two words, such as `uv run`."""
    return len(code) > 1 and all(re.match(r"[\w-]", token) for token in code[:2])


def _is_in_any(part: Code, spans: Sequence[Code]) -> bool:
    """True if one of the spans contains the tokens of `part` in a row.

    A match after a dot or a slash does not count: `eval` is not in `model.eval`, nor `src` in `web/src`.
    """
    for span in spans:
        for start in range(len(span)):
            is_member = start > 0 and span[start - 1] in (".", "/")
            if span[start : start + len(part)] == part and not is_member:
                return True
    return False
