"""Evidence 1: the check agrees with the examples in the lesson itself."""

import re

from tacitlint.lint import examples
from tacitlint.lint.check import COMMAND, STATE, Check
from tacitlint.lint.syntax import languages
from tacitlint.papercuts import fields, pairs
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal

_CODE = "`([^`\n]+)`"
# Only at the start of a clause, where no "never" can stand in front.
_RECOMMENDS = re.compile(
    rf"(?:^|[.:;,!—–] |[，。；：])[\s*_-]*(?:always |only )?(?:use|prefer|write|改用|请用|用) ?{_CODE}"
    rf"|{_CODE} is fine|\breplace `[^`]+` with {_CODE}|` ?(?:→|->) ?{_CODE}",
    re.IGNORECASE | re.MULTILINE,
)
_FORBIDDING_TITLE = re.compile(r"\b(?:never|not|don['’]?ts?|avoid|forbidden|banned)\b|禁止", re.IGNORECASE)


def test(proposal: Proposal) -> None:
    check = proposal.check
    if check.judges == COMMAND or (check.judges == STATE and check.kind not in ("path", "require")):
        for good in _good_examples(proposal):
            if not examples.spares(check, good):
                proposal.reject(f"flags {examples.show(good)}, which the lesson recommends")
                return
    proposal.passed.append(
        "It catches its bad examples, and passes its good ones and what the lesson recommends."
    )


def missed_by(proposals: list[Proposal]) -> str | None:
    """Return the lesson's bad example, if it is one for these checks and none of them catches it."""
    pair = pairs.find(proposals[0].lesson.text)
    readers = [proposal.check for proposal in proposals if pair and _reads(proposal.check, pair)]
    if pair and readers and not any(examples.catches(check, pair.bad) for check in readers):
        return pair.bad
    return None


def recommended(lesson: Lesson) -> list[str]:
    """Return the code that a lesson's prose tells us to write."""
    if lesson.titles and _FORBIDDING_TITLE.search(lesson.titles[-1]):  # there, "use `X`" bans it
        return []
    prose = fields.text_of(lesson.text, fields.RULE) or fields.text_of(lesson.text, "")
    spans = [next(filter(None, found.groups())) for found in _RECOMMENDS.finditer(prose)]
    return [span for span in spans if not vocabulary.is_place(span)]


def _good_examples(proposal: Proposal) -> list[str]:
    pair = pairs.find(proposal.lesson.text)
    shown = [pair.good] if pair and _reads(proposal.check, pair) else []
    return shown + recommended(proposal.lesson)


def _reads(check: Check, pair: pairs.Pair) -> bool:
    """True if the pair is of the sort that the check looks at: a command, or code in its language."""
    language = languages.canonical(pair.language)
    if check.judges == COMMAND:
        return language in ("bash", "console") or (not language and vocabulary.is_command(pair.bad))
    is_about_code = check.judges == STATE and check.reads_text
    return is_about_code and (not language or not check.grammars or language in check.grammars.values())
