"""Read a lesson as a list of clauses, each of which fits one form.

A "form" is a wording that `forms` lists, such as "never use `X`". A "modifier" is a phrase before or after a form,
such as "in `src/`". A "code span" is text in backticks. Before matching, each code span is replaced by a "mask":
one character from Unicode's private-use area.
"""

import re
from dataclasses import dataclass, field

from tacitlint.core import negation
from tacitlint.papercuts import fields
from tacitlint.promote import scope
from tacitlint.promote.draft import TAKES_A_MODEL, Decline
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.drafters.lesson_context import HEDGE, LessonContext
from tacitlint.promote.drafters.wording import forms
from tacitlint.promote.drafters.wording.forms import Form, Meaning
from tacitlint.rules.wording import LANGUAGE, LANGUAGE_NAMES

# The end of a sentence, a dash, a blank line or a new bullet.
_CLAUSE_END = re.compile(r"(?<=[.!;])\s+|[。！；]|\s+(?:[—–]|--?)\s+|—|\n\s*\n|\n\s*[-*+] ")
_EMPHASIS = re.compile(r"\*\*|__|[❌🚫⚠️⛔]")
_MAX_SPANS = 100
_MAX_RULE_CHARACTERS = 1000
_VERBS_IN_CHINESE = {
    "调用": "call",
    "执行": "run",
    "运行": "run",
    "引入": "import",
    "导入": "import",
    "提交": "commit",
}
_LANGUAGES_BY_LOWERCASE_NAME = {name.lower(): languages for name, languages in LANGUAGE_NAMES.items()}
_MAY_HOLD_EXCEPTION = "its reason may hold an exception"


@dataclass
class Clause:
    """What one clause says. Its code spans are grouped by their role in its form: see `forms`."""

    meaning: Meaning = Meaning.NOTHING
    verb: str = ""  # in English, such as "call"
    says_bare: bool = False  # as in "never run bare `pytest`"
    bad: list[str] = field(default_factory=list)
    good: list[str] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)
    requirements: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # the form's own PLACE, as in "never edit `vendor/`"
    included: list[str] = field(default_factory=list)  # globs from modifiers such as "in `src/`"
    excluded: list[str] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)  # the form and the modifiers that matched


def read(context: LessonContext) -> list[Clause]:
    """Return the clauses of a lesson's rule, ignoring its account of what happened.

    A language that a clause names is recorded in `context`. Raises Decline if a clause fits no form, if the rule is
    very long, or if the lesson's "Scope" or "Why" field may narrow it.
    """
    lesson = context.lesson
    if fields.text_of(lesson.text, fields.SCOPE):
        raise Decline("its Scope field takes a model to read")
    # A word such as "unless" under "Why" may state an exception. But a lesson that counts its hits is about a
    # recurring mistake, and its "Why" field only explains that mistake.
    if not lesson.has_hit_counter and HEDGE.search(fields.text_of(lesson.text, fields.WHY)):
        raise Decline(_MAY_HOLD_EXCEPTION)
    if len(lesson.rule) > _MAX_RULE_CHARACTERS:
        raise Decline(TAKES_A_MODEL)
    return _Reader(context).read(lesson.rule)


def starts_with_ban(text: str) -> bool:
    """True if the text opens with words such as "Never" or "Do not"."""
    return re.match(negation.BAN_OPENING, text, re.IGNORECASE) is not None


class _Reader:
    """Splits a rule into clauses, and matches each against the forms."""

    def __init__(self, context: LessonContext) -> None:
        self._context = context
        self._spans: list[str] = []  # the code that each mask stands for

    def read(self, rule: str) -> list[Clause]:
        texts = self._split(rule)
        # Under a title such as "Never run", the item "`git stash`" is read as "Never run `git stash`".
        if texts and self._context.ban_prefix and not starts_with_ban(texts[0]):
            texts[0] = f"{self._context.ban_prefix} {texts[0]}"
        return [self._read_clause(text, is_first=index == 0) for index, text in enumerate(texts)]

    def _split(self, rule: str) -> list[str]:
        """Return the text of each clause, with a one-character mask for each code span."""
        rule = re.sub(forms.SPAN, "", rule)  # the lesson's own private-use characters would pass for masks
        rule = fields.CODE_SPAN.sub(self._mask, rule)
        rule = _EMPHASIS.sub("", rule).replace("’", "'")
        texts = [" ".join(part.split()).strip(" .!;") for part in _CLAUSE_END.split(rule)]
        return [text for text in texts if text]

    def _mask(self, span: re.Match[str]) -> str:
        """Remember a code span, and return the private-use character that stands for it."""
        if len(self._spans) == _MAX_SPANS:
            raise Decline(TAKES_A_MODEL)
        mask = chr(forms.FIRST_SPAN + len(self._spans))
        self._spans.append(" ".join(span["code"].split()))
        return mask

    def _spans_in_role(self, match: re.Match[str], role: str) -> list[str]:
        """Return the code that a form matched in one role, such as "BAD"; [] if it matched none."""
        masks = re.findall(forms.SPAN, match.groupdict().get(role) or "")
        return [self._spans[ord(mask) - forms.FIRST_SPAN] for mask in masks]

    def _read_clause(self, text: str, is_first: bool) -> Clause:
        """Return the clause for `text`. Raises Decline unless a form and its modifiers account for all the text."""
        clause = Clause()
        if not is_first and forms.REASON.fullmatch(text) and _is_only_reason(text):
            return clause  # an empty one: a reason such as "It hides errors" asks for nothing
        # Take off one modifier after another, such as "in `src/`", until what is left fits a form.
        while text:
            for form in forms.FORMS:
                if match := form.pattern.fullmatch(text):
                    self._apply_form(clause, form, match)
                    return clause
            text = self._take_modifier(clause, text)
        # The text had only modifiers, as in "Except in tests". That is fine if they belong to an earlier rule.
        if is_first:  # there is no earlier rule
            raise Decline(TAKES_A_MODEL)
        if clause.included:  # "In tests" could belong to the next rule just as well
            raise Decline(TAKES_A_MODEL)
        return clause

    def _apply_form(self, clause: Clause, form: Form, match: re.Match[str]) -> None:
        """Fill in the clause from the match of its form."""
        verb = (match.groupdict().get("verb") or "").lower()  # a form may have no verb, or an optional one
        clause.meaning = form.meaning
        clause.verb = _VERBS_IN_CHINESE.get(verb, verb)
        clause.says_bare = "bare " in match[0].lower()
        clause.bad = self._spans_in_role(match, "BAD")
        clause.good = self._spans_in_role(match, "GOOD")
        clause.subjects = self._spans_in_role(match, "SUBJECT")
        clause.requirements = self._spans_in_role(match, "REQUIRED")
        clause.places = self._spans_in_role(match, "PLACE")
        clause.forms.append(form)

    def _take_modifier(self, clause: Clause, text: str) -> str:
        """Apply one modifier (an opener or an ending) of `text` to the clause, and return the rest of `text`.

        Raises Decline if `text` has no modifier.
        """
        for form in forms.OPENERS:
            if match := form.pattern.match(text):
                self._apply_modifier(clause, form, match)
                return text[match.end() :]
        for form in forms.ENDINGS:
            for start in range(len(text)):  # the longest ending first
                if match := form.pattern.fullmatch(text, start):
                    self._apply_modifier(clause, form, match)
                    return text[:start]
        raise Decline(TAKES_A_MODEL)

    def _apply_modifier(self, clause: Clause, form: Form, match: re.Match[str]) -> None:
        """Record the files that a modifier includes or excludes in the clause.

        A language, as in "in Go", is recorded in the context, and so holds for the whole lesson. Raises Decline if
        the modifier is a reason that may state an exception.
        """
        if form.meaning is Meaning.IN_PLACE:
            clause.included = scope.intersect(self._place_globs(match), clause.included)
        elif form.meaning is Meaning.IN_TESTS:
            clause.included = scope.intersect(scope.TESTS, clause.included)
        elif form.meaning is Meaning.EXCEPT_PLACE:
            clause.excluded += self._place_globs(match)
        elif form.meaning is Meaning.EXCEPT_TESTS:
            clause.excluded += scope.TESTS
        elif form.meaning is Meaning.IN_LANGUAGE:
            name = re.findall(LANGUAGE, match[0], re.IGNORECASE)[0]
            self._context.named_languages = _LANGUAGES_BY_LOWERCASE_NAME[name.lower()]
        elif not _is_only_reason(match[0]):  # what is left is `Meaning.NOTHING`: emphasis, or a reason
            raise Decline(_MAY_HOLD_EXCEPTION)
        clause.forms.append(form)

    def _place_globs(self, match: re.Match[str]) -> list[str]:
        """Return a glob for each place in a modifier. Raises Decline for a non-path, such as `main()`."""
        places = self._spans_in_role(match, "PLACE")
        for place in places:
            if not vocabulary.looks_like_path(place):
                raise Decline(f"`{place}` narrows it in a way that a check cannot see")
        return [self._context.glob(place) for place in places]


def _is_only_reason(text: str) -> bool:
    """True if a text has no word such as "unless" and no code span, so that it cannot state an exception."""
    return not HEDGE.search(text) and not re.search(forms.SPAN, text)
