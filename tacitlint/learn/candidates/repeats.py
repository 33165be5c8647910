"""Find the papercut, or the rule of a rules file, that a mined lesson says again.

Lessons are compared by their words and by their `Stance`: which of the code in backticks they reject, which they
want, and which they only mention. The log records the hits of papercuts and rules, each under its "log id".
"""

import re
from functools import cached_property
from typing import NamedTuple

from tacitlint.core import globs, negation
from tacitlint.core.project import Project
from tacitlint.learn.candidates.stance import Stance
from tacitlint.learn.mining.tally import MinedLesson
from tacitlint.papercuts import fields, log, nearest, similarity
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store
from tacitlint.promote.lesson import Lesson
from tacitlint.rules import statements


class QuotedRule(NamedTuple):
    """A rule of a rules file, as a candidate refers to it."""

    digest: str
    file: str
    line: int
    text: str  # on one line

    @classmethod
    def of(cls, rule: Lesson) -> "QuotedRule":
        return cls(rule.digest, rule.file, rule.line, fields.summary(rule.text))

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


class Repeat(NamedTuple):
    """The known lesson that a mined one repeats or contradicts. At most one field is set."""

    same_as: str = ""  # the id of a papercut that says the same
    rule: QuotedRule | None = None  # a rule that says the same
    opposite_rule: QuotedRule | None = None  # a rule that asks for the very mistake

    @property
    def says_same_as_known(self) -> bool:
        """True if the mined lesson repeats a rule, or a papercut that is not retired."""
        return bool(self.rule or self.same_as)

    @property
    def log_id(self) -> str:
        """The log id of the repeated rule or papercut, or "" if the lesson repeats neither."""
        return log.rule_id(self.rule.digest) if self.rule else self.same_as


class _Wording(NamedTuple):
    """What a lesson asks for. Its reason is left out, since that may quote other code."""

    text: str
    stance: Stance

    @classmethod
    def of(cls, lesson: str) -> "_Wording":
        summary = fields.summary(lesson)
        return cls(summary, Stance.of(summary))


class KnownLessons:
    """The accepted papercuts and the rules of a project."""

    def __init__(self, project: Project, papercuts: list[Papercut]) -> None:
        self._project = project
        self._log = Store.of(project).log
        self._is_indexed = False  # whether the search index has the papercuts as they are now
        self._papercuts = {
            papercut.id: papercut for papercut in papercuts if papercut.state is not State.CANDIDATE
        }

    @cached_property
    def _wordings(self) -> dict[str, _Wording]:
        """The wording of each papercut, by its id."""
        return {papercut.id: _Wording.of(papercut.text_in_context) for papercut in self._papercuts.values()}

    @cached_property
    def _removed_wordings(self) -> dict[str, _Wording]:
        """The wording of each papercut that was retired or merged, by its id."""
        return {lesson_id: _Wording.of(removal.text) for lesson_id, removal in self._log.removals.items()}

    @cached_property
    def _rules(self) -> dict[str, Lesson]:
        """The statements of the rules files, by their id in the log."""
        rules: dict[str, Lesson] = {}
        for statement in statements.read_all(self._project):
            rules.setdefault(log.rule_id(statement.digest), Lesson.of_statement(statement))
        return rules

    @cached_property
    def _rule_stances(self) -> dict[Lesson, Stance]:
        return {rule: _stance_of(rule) for rule in self._rules.values() if not rule.is_description}

    def by_log_id(self, log_id: str) -> Repeat | None:
        """Return a `Repeat` of the papercut or the rule with this id, or None if neither exists.

        The id of a papercut that was merged leads to the papercut that it was merged into.
        """
        if (lesson_id := self._log.current_id(log_id)) in self._papercuts:
            return Repeat(same_as=lesson_id)
        if log.is_rule_id(log_id) and log_id in self._rules:
            return Repeat(rule=QuotedRule.of(self._rules[log_id]))
        return None

    def is_retired(self, mined: MinedLesson) -> bool:
        """True if a mined lesson says the same as a papercut that was retired."""
        wording = _Wording.of(mined.proposed.text)
        return any(
            self._log.retirement(lesson_id) and _says_the_same(removed, wording)
            for lesson_id, removed in self._removed_wordings.items()
        )

    def find(self, mined: MinedLesson) -> Repeat:
        """Return the known lesson that a mined lesson repeats, or else a rule that it contradicts.

        The `Repeat` is empty if there is neither.
        """
        if named_by_miner := self.by_log_id(mined.proposed.repeats):
            return named_by_miner

        wording = _Wording.of(mined.proposed.text)
        # Removed papercuts are compared too, since a merged one leads to the papercut that replaced it.
        for lesson_id, known in (self._wordings | self._removed_wordings).items():
            if _says_the_same(known, wording) and (repeat := self.by_log_id(lesson_id)):
                return repeat

        stances = {rule: stance for rule, stance in self._rule_stances.items() if _applies_to(rule, mined)}
        for rule, rule_stance in stances.items():
            if rule_stance.agrees_with(wording.stance) or _is_verbatim(rule, wording.text):
                return Repeat(rule=QuotedRule.of(rule))

        # Only prose is searched by meaning: a search finds "Use `a`, not `b`" close to every lesson of that form.
        is_prose = mined.proposed.is_free_prose
        if is_prose and (similar_id := self._similar_papercut_id(wording)):
            return Repeat(same_as=similar_id)

        for rule, rule_stance in stances.items():
            if rule_stance.opposes(wording.stance):
                return Repeat(opposite_rule=QuotedRule.of(rule))
        return Repeat()

    def _similar_papercut_id(self, mined: _Wording) -> str:
        """Return the id of a papercut that is close to a lesson in meaning and does not `_differ` from it, or ""."""
        if not self._papercuts:
            return ""
        matches = nearest.lessons(self._project, mined.text, is_indexed=self._is_indexed).matches
        self._is_indexed = True
        for match in matches:
            lesson_id = match.document.name
            known = self._wordings.get(lesson_id)  # None for a global lesson, which the search also finds
            if known is None or _differ(known, mined):
                continue
            if similarity.are_alike(mined.text, known.text, match.cosine):
                return lesson_id
        return ""


def _stance_of(rule: Lesson) -> Stance:
    """Return a rule's stance, given the title above it: under "Never use:", the rule "`eval`" rejects `eval`."""
    title = rule.titles[-1] if rule.titles else ""
    stance = Stance.of(rule.text)
    if stance.rejected or not re.search(negation.NEGATIVE_TITLE, title, re.IGNORECASE):
        return stance
    if re.fullmatch(rf"\W*{negation.BAN_LEAD_IN}\W*", title, re.IGNORECASE):  # such as "Don't:"
        return Stance.of(f"Never {rule.text}")
    # Under a longer title, such as "What not to do", the rule may be the mistake or its remedy. Take no side.
    return Stance.of("")


def _says_the_same(known: _Wording, mined: _Wording) -> bool:
    """True if a known lesson says what the mined lesson says.

    The two must not be opposites. Then any of three signs is enough: the known lesson quotes all the code spans
    of the mined one, and those are at least two; their stances agree; or they have nearly the same words.
    """
    if _is_reverse(known.stance, mined.stance):
        return False
    has_same_code = len(mined.stance.quoted) > 1 and mined.stance.quoted <= known.stance.quoted
    if has_same_code or known.stance.agrees_with(mined.stance):
        return True
    return similarity.is_repeat(known.text, mined.text)


def _differ(known: _Wording, mined: _Wording) -> bool:
    """True if two lessons are about different code or are opposites, or if only one of them opens with a ban."""
    known_code, mined_code = known.stance.quoted, mined.stance.quoted
    has_other_code = not (known_code <= mined_code or mined_code <= known_code)
    return (
        has_other_code
        or _is_reverse(known.stance, mined.stance)
        or _forbids(known.text) != _forbids(mined.text)
    )


def _is_reverse(known: Stance, mined: Stance) -> bool:
    """True for opposites, and for lessons such as "Run `a` before `b`" and "Run `b` before `a`"."""
    swaps_roles = set(known.wanted) & set(mined.mentioned) and set(mined.wanted) & set(known.mentioned)
    return bool(swaps_roles) or known.opposes(mined)


def _forbids(text: str) -> bool:
    """True if a text opens with a ban. A "not" further on is too often a mere remark."""
    return re.match(rf"(?:please )?(?:{negation.BAN_OPENING}|avoid)", text, re.IGNORECASE) is not None


def _is_verbatim(rule: Lesson, text: str) -> bool:
    """True if a rule has nearly the words of `text`, and is not under a negative title such as "Don't"."""
    return not any(map(negation.is_negative, rule.titles[-1:])) and similarity.is_repeat(rule.text, text)


def _applies_to(rule: Lesson, mined: MinedLesson) -> bool:
    """True if a rule is about all files, or covers a file that the mined lesson or its evidence names."""
    if not rule.scope:
        return True
    scope = globs.compile_scope(rule.scope)
    # The `detail` of some evidence, such as that of a fix in a session, is a file's path.
    places = [*mined.proposed.paths, *(evidence.detail for evidence in mined.sources.values())]
    return any(globs.covers(scope, place) for place in places)
