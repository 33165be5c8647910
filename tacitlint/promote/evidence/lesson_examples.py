"""Evidence 1: the check agrees with the examples in the lesson itself.

A lesson's "pair" is its bad example together with its good example.
"""

import re

from tacitlint.core import negation
from tacitlint.lint import examples, kinds
from tacitlint.lint.check import COMMAND, STATE, Check
from tacitlint.lint.syntax import languages
from tacitlint.papercuts import pairs
from tacitlint.promote.drafters import vocabulary
from tacitlint.promote.lesson import Lesson
from tacitlint.promote.proposal import Proposal

_CODE = "`([^`\n]+)`"
# "Use `Y`", "`Y` is fine", "replace `X` with `Y`" or "`X` -> `Y`". Each captures Y in a group of its own.
_RECOMMENDS = re.compile(
    # "Use `Y`" counts only at the start of a clause, so that "never use `Y`" does not.
    rf"(?:^|[.:;,!—–] |[，。；：])[\s*_-]*(?:always |only )?(?:use|prefer|write|改用|请用|用) ?{_CODE}"
    rf"|{_CODE} is fine"
    rf"|\breplace `[^`]+` with {_CODE}"
    rf"|` ?(?:→|->) ?{_CODE}",
    re.IGNORECASE | re.MULTILINE,
)
_NEGATIVE_TITLE = re.compile(negation.NEGATIVE_TITLE, re.IGNORECASE)


def test(proposal: Proposal) -> None:
    """Reject the proposal if it flags the lesson's good example, or code that the lesson recommends.

    Otherwise add a line to `passed`. The line also mentions the check's own examples, which the caller has run.
    """
    check = proposal.check
    if _can_judge_snippets(check):
        for good in _good_examples(proposal):
            if not examples.passes(check, good):
                proposal.reject(f"flags {examples.quote(good)}, which the lesson recommends")
                return
    proposal.passed.append(
        "It catches its bad examples, and passes its good ones and what the lesson recommends."
    )


def missed_by(proposals: list[Proposal]) -> str | None:
    """Return the lesson's bad example if none of the proposals catches it, or else None.

    All the proposals must be for the same lesson. Also return None if no check applies to the example, as when
    the example is a command and all the checks are about code.
    """
    pair = pairs.find(proposals[0].lesson.text)
    if pair is None:
        return None
    checks = [proposal.check for proposal in proposals if _applies_to_pair(proposal.check, pair)]
    if checks and not any(examples.catches(check, pair.bad) for check in checks):
        return pair.bad
    return None


def recommended(lesson: Lesson) -> list[str]:
    """Return the code that a lesson's prose tells us to write."""
    # Under a title such as "Do not", "use `X`" bans `X`.
    if lesson.titles and _NEGATIVE_TITLE.search(lesson.titles[-1]):
        return []
    # In each match, only the group of the alternative that matched has any text.
    spans = [code for match in _RECOMMENDS.finditer(lesson.rule) for code in match.groups() if code]
    # A file, folder or glob is not code.
    return [span for span in spans if not vocabulary.looks_like_path(span)]


def _can_judge_snippets(check: Check) -> bool:
    """True if a snippet can serve as a good example for the check.

    That needs a check on a command or on code. A check for missing text does not qualify: it would flag any
    snippet that lacks the text.
    """
    return check.judges == COMMAND or (_is_about_code(check) and not kinds.get(check.kind).finds_absence)


def _is_about_code(check: Check) -> bool:
    """True if the check looks at what a file says, and not at its path, at a change or at a command."""
    return check.judges == STATE and check.reads_text


def _good_examples(proposal: Proposal) -> list[str]:
    """Return the lesson's good example, if it suits the check, and the code that the lesson recommends."""
    good_examples = recommended(proposal.lesson)
    pair = pairs.find(proposal.lesson.text)
    if pair and _applies_to_pair(proposal.check, pair):
        return [pair.good, *good_examples]
    return good_examples


def _applies_to_pair(check: Check, pair: pairs.Pair) -> bool:
    """True if the pair and the check are both about commands, or both about code in the same language.

    A pair or a check that names no language fits code in any language.
    """
    language = languages.canonical(pair.language)  # "" if the pair's code fence names none
    if check.judges == COMMAND:
        return language in ("bash", "console") or (not language and vocabulary.is_command(pair.bad))
    if not _is_about_code(check):
        return False
    check_languages = check.grammars.values()  # empty for a check on any file
    return not language or not check_languages or language in check_languages
