"""Decide whether a group of failures of a command holds a lesson.

The failures of a group share a signature: the program and its error, without paths and numbers. A remedy is the
change after which the failed command worked, such as another flag, an edit or a plain retry.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tacitlint.learn.failures import advice
from tacitlint.learn.failures.advice import Advice
from tacitlint.learn.failures.invocations import INTERPRETER, Invocation
from tacitlint.learn.failures.recurrence import Occurrence, Recurrence, quoted
from tacitlint.learn.failures.remedies import Kind, Recovery, Remedy
from tacitlint.learn.failures.successes import Successes
from tacitlint.learn.instincts import instinct
from tacitlint.learn.instincts.instinct import Instinct
from tacitlint.learn.mining.tally import MIN_SOURCES
from tacitlint.learn.observing import error_lines
from tacitlint.learn.observing.sessions import ObservedSession
from tacitlint.learn.proposed_lesson import ProposedLesson

_MIN_SESSIONS_WITHOUT_ADVICE = 3
# A remedy must work in this share of the sessions with the failure. A rarer remedy may have worked by chance.
_MIN_SHARE_OF_REMEDY = 0.25
_SAFE_NAME = re.compile(r"[\w./:+ -]+")  # has no `$`, quote or other shell syntax


class Failure(NamedTuple):
    session: ObservedSession
    time: float
    invocation: Invocation
    error_line: str
    recovery: Recovery | None  # how the agent got past the failure, if that is known


def find_lesson(signature: str, failures: Sequence[Failure], successes: Successes) -> Recurrence | None:
    """Return the lesson in the failures with one signature, together with its occurrences.

    The lesson gives advice if there is any, and otherwise says that the command keeps failing. Return None if the
    failures are ordinary work, have been fixed since, or are not worth telling.
    """
    if _are_ordinary_work(failures):
        return None
    typical = _most_typical(failures)
    is_zsh_error = error_lines.is_unmatched_glob(typical.error_line)
    name = "zsh" if is_zsh_error else _name(typical.invocation, failures)
    if not _SAFE_NAME.fullmatch(name):  # such as a program that a shell variable names
        return None
    remedy = _agreed_remedy(failures)
    occurrences = [_occurrence(failure) for failure in failures]

    advised = advice.on_environment(name, typical.error_line, remedy)
    if advised is None and (ban := advice.against_command(typical.invocation, typical.error_line, remedy)):
        last_success = successes.last_time_of(ban.subject)
        if last_success is None:  # ban only a command that has never worked
            advised = ban
        elif last_success > max(failure.time for failure in failures):
            return None  # the program has been installed or repaired since the last failure

    error = quoted(typical.error_line)
    if advised:
        hint = "" if remedy else _hint(failures)
        text = f"{advised.text}\nWhy: `{name}` fails with {error}.{hint}"
        # The key identifies the lesson in later runs, when the quoted error or the hint may differ.
        lesson = ProposedLesson(text, advised.subject, key=advised.text, check=advised.check)
        return Recurrence(lesson, occurrences, _instinct(advised, remedy))
    if remedy or _is_worth_telling(name, typical.error_line, failures):
        text = f"`{name}` keeps failing with {error}.{_hint(failures)}"
        return Recurrence(ProposedLesson(text, subject=name, key=signature), occurrences)
    return None


def _instinct(advised: Advice, remedy: Remedy | None) -> Instinct | None:
    """Return the advice as an instinct: a habit that the agent is told without the user's review.

    Return None if the remedy is to set a variable, since a variable may switch a safeguard off.
    """
    if remedy and remedy.kind is Kind.VARIABLE:
        return None
    return instinct.new(f"when about to run `{advised.subject}`", advised.text, domain="commands")


def _is_worth_telling(name: str, error_line: str, failures: Sequence[Failure]) -> bool:
    """True if a failure with no known remedy is frequent, and may be the agent's to avoid."""
    if error_lines.is_about_code(error_line):
        return False
    # An interpreter's failures are those of different scripts.
    return session_count(failures) >= _MIN_SESSIONS_WITHOUT_ADVICE and not INTERPRETER.fullmatch(name)


def _hint(failures: Sequence[Failure]) -> str:
    """Return a sentence about the change to the command that worked most often, with a leading space.

    Only changed words and added variables count. Return "" if no such change worked.
    """
    remedies = Counter(failure.recovery.remedy for failure in failures if failure.recovery)
    for remedy, _times in remedies.most_common():
        if remedy.old.startswith(f"{remedy.new} "):  # as when `npm ci --fast` became `npm ci`
            return f" It worked without `{remedy.old.removeprefix(remedy.new).strip()}`."
        if remedy.old:
            return f" `{remedy.new}` worked instead."
        if remedy.kind is Kind.VARIABLE:
            return f" It worked with `{remedy.new}` set."
    return ""


def _are_ordinary_work(failures: Sequence[Failure]) -> bool:
    """True if the failures were put right by an edit or by trying again a third of the time or more."""
    # The fix for an unmatched glob is to quote it. Parsing drops the quotes, so that fix would count as a retry.
    if error_lines.is_unmatched_glob(failures[0].error_line):
        return False
    kinds = Counter(failure.recovery.remedy.kind for failure in failures if failure.recovery)
    return 3 * (kinds[Kind.EDIT] + kinds[Kind.RETRY]) >= len(failures)


def _most_typical(failures: Sequence[Failure]) -> Failure:
    """Return the failure with the shortest error among those of the most frequent command."""
    times_by_name = Counter(failure.invocation.name for failure in failures)
    return min(
        failures, key=lambda failure: (-times_by_name[failure.invocation.name], len(failure.error_line))
    )


def _name(typical: Invocation, failures: Sequence[Failure]) -> str:
    """Return what to call the command, such as `git branch -d`.

    Start with the typical command's program and subcommands, and a flag if one comes next. Then drop words from the
    end until more than half of the failed commands start that way, and the last word has no shell syntax.
    """
    words = typical.words[: len(typical.name) + 1]
    if not words[-1].startswith("-"):
        words = typical.name
    while len(words) > 1:
        sharing = [failure for failure in failures if failure.invocation.words[: len(words)] == words]
        if 2 * len(sharing) > len(failures) and _SAFE_NAME.fullmatch(words[-1]):
            break
        words = words[:-1]
    return " ".join(words)


def _agreed_remedy(failures: Sequence[Failure]) -> Remedy | None:
    """Return the remedy that worked in the most sessions, or None if no remedy worked in enough sessions.

    Edits and retries do not count.
    """
    sessions_by_remedy = defaultdict(set)
    for failure in failures:
        if failure.recovery and failure.recovery.remedy.kind not in (Kind.EDIT, Kind.RETRY):
            sessions_by_remedy[failure.recovery.remedy].add(failure.session.id)
    best = max(sessions_by_remedy, key=lambda remedy: len(sessions_by_remedy[remedy]), default=None)
    needed = max(MIN_SOURCES, _MIN_SHARE_OF_REMEDY * session_count(failures))
    return best if best and len(sessions_by_remedy[best]) >= needed else None


def session_count(failures: Sequence[Failure]) -> int:
    return len({failure.session.id for failure in failures})


def _occurrence(failure: Failure) -> Occurrence:
    detail = f"`{' '.join(failure.invocation.name)}` failed"
    if failure.recovery and failure.recovery.line:
        detail += f", and {quoted(failure.recovery.line)} worked"
    wasted_calls = failure.recovery.wasted_calls if failure.recovery else 1
    return Occurrence(failure.session, detail, cost=wasted_calls)
