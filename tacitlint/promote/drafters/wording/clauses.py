"""Read a lesson as a list of clauses, each of which fits one form."""

import re
from dataclasses import dataclass, field

from tacitlint.papercuts import fields
from tacitlint.promote import scope
from tacitlint.promote.draft import Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.lesson_context import HEDGE, LessonContext
from tacitlint.promote.drafters.wording import forms
from tacitlint.promote.drafters.wording.forms import Form, Meaning
from tacitlint.rules.wording import LANGUAGE, LANGUAGE_NAMES

_CLAUSE_END = re.compile(r"(?<=[.!;])\s+|[。！；]|\s+(?:[—–]|--?)\s+|—|\n\s*\n|\n\s*[-*+] ")
_MAX_SPANS = 100
_MAX_LENGTH = 1000
_VERBS_IN_CHINESE = {
    "调用": "call",
    "执行": "run",
    "运行": "run",
    "引入": "import",
    "导入": "import",
    "提交": "commit",
}
_UNREAD = "its wording takes a model to read"


@dataclass
class Clause:
    meaning: Meaning = Meaning.NOTHING
    verb: str = ""
    bad: list[str] = field(default_factory=list)
    good: list[str] = field(default_factory=list)
    things: list[str] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # that the form itself is about
    included: list[str] = field(default_factory=list)  # globs from its opening and ending
    excluded: list[str] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)


def read(context: LessonContext) -> list[Clause]:
    """Return the clauses of a lesson's rule, and never of its story. Raises Decline if one fits no form."""
    text = context.lesson.text
    if fields.text_of(text, fields.SCOPE):
        raise Decline("its Scope field takes a model to read")
    rule = fields.text_of(text, fields.RULE) or fields.text_of(text, "")
    if HEDGE.search(fields.text_of(text, fields.WHY)) and not context.lesson.is_counted:
        raise Decline("its reason may hold an exception")
    if len(rule) > _MAX_LENGTH:
        raise Decline(_UNREAD)
    return _Reader(context).read(rule)


class _Reader:
    def __init__(self, context: LessonContext) -> None:
        self._context = context
        self._spans: list[str] = []

    def read(self, rule: str) -> list[Clause]:
        masked = fields.CODE_SPAN.sub(self._mask, re.sub(forms.SPAN, "", rule))
        masked = re.sub(r"\*\*|__|[❌🚫⚠️⛔]", "", masked).replace("’", "'")
        texts = [" ".join(part.split()).strip(" .!;") for part in _CLAUSE_END.split(masked)]
        texts = [text for text in texts if text]
        if (
            texts
            and self._context.ban_prefix
            and not re.match(r"(?i)never|do not|don't|no\b|禁止|不要", texts[0])
        ):
            texts[0] = f"{self._context.ban_prefix} {texts[0]}"
        return [self._clause(text, is_first=index == 0) for index, text in enumerate(texts)]

    def _mask(self, span: re.Match[str]) -> str:
        self._spans.append(" ".join(span[2].split()))
        if len(self._spans) > _MAX_SPANS:
            raise Decline(_UNREAD)
        return chr(forms.FIRST_SPAN + len(self._spans) - 1)

    def _role(self, found: re.Match[str], role: str) -> list[str]:
        marks = re.findall(forms.SPAN, found.groupdict().get(role) or "")
        return [self._spans[ord(mark) - forms.FIRST_SPAN] for mark in marks]

    def _clause(self, text: str, is_first: bool) -> Clause:
        """Return the clause whose form, with its openers and endings, accounts for all of the text."""
        clause = Clause()
        if not is_first and forms.REASON.fullmatch(text) and _is_only_reason(text):
            return clause
        while text:
            for form in forms.FORMS:
                if found := form.pattern.fullmatch(text):
                    return self._fill(clause, form, found)
            text = self._take_modifier(clause, text)
        if is_first or clause.included:  # by itself, only an exception is plain
            raise Decline(_UNREAD)
        return clause

    def _fill(self, clause: Clause, form: Form, found: re.Match[str]) -> Clause:
        verb = (found.groupdict().get("verb") or "").lower()
        clause.meaning, clause.verb = form.meaning, _VERBS_IN_CHINESE.get(verb, verb)
        clause.bad, clause.good = self._role(found, "BAD"), self._role(found, "GOOD")
        clause.things, clause.parts = self._role(found, "THING"), self._role(found, "PART")
        clause.places = self._role(found, "PLACE")
        clause.forms.append(form)
        return clause

    def _take_modifier(self, clause: Clause, text: str) -> str:
        """Apply the text's opener or ending to the clause, and return the rest."""
        for form in forms.OPENERS:
            if found := form.pattern.match(text):
                self._narrow(clause, form, found)
                return text[found.end() :]
        for form in forms.ENDINGS:
            for start in range(len(text)):
                if found := form.pattern.fullmatch(text, start):
                    self._narrow(clause, form, found)
                    return text[:start]
        raise Decline(_UNREAD)

    def _narrow(self, clause: Clause, form: Form, found: re.Match[str]) -> None:
        places = self._role(found, "PLACE")
        if not all(map(vocabulary.is_place, places)):
            raise Decline(f"`{places[0]}` narrows it in a way that a check cannot see")
        globs = (
            scope.TESTS
            if form.meaning in (Meaning.IN_TESTS, Meaning.EXCEPT_TESTS)
            else list(map(self._context.glob, places))
        )
        if form.meaning in (Meaning.IN_PLACE, Meaning.IN_TESTS):
            clause.included = scope.narrow(globs, clause.included)
        elif form.meaning in (Meaning.EXCEPT_PLACE, Meaning.EXCEPT_TESTS):
            clause.excluded += globs
        elif form.meaning == Meaning.IN_LANGUAGE:
            named = re.findall(LANGUAGE, found[0], re.IGNORECASE)[0].lower()
            self._context.named_languages = next(
                v for name, v in LANGUAGE_NAMES.items() if name.lower() == named
            )
        elif not _is_only_reason(found[0]):
            raise Decline("its reason may hold an exception")
        clause.forms.append(form)


def _is_only_reason(text: str) -> bool:
    return not HEDGE.search(text) and not re.search(forms.SPAN, text)
