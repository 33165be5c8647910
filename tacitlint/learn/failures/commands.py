"""Group failed commands by their signature: the program and its error line, without paths, numbers and the like."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tacitlint.learn.failures import command_lessons, invocations, remedies
from tacitlint.learn.failures.command_lessons import Failure
from tacitlint.learn.failures.recurrence import Recurrence
from tacitlint.learn.failures.successes import Successes
from tacitlint.learn.mining.tally import MIN_SOURCES
from tacitlint.learn.observing import error_lines
from tacitlint.learn.observing.sessions import ObservedSession

# What varies between two cases of the same error: a word with a slash, a digit or a file extension, or several words
# in quotes. Other words stay in the signature, since they tell one error from another.
_PARTICULAR = re.compile(r"""\S*(?:[/\\\d]|\w\.\w)\S*|(?<!\w)(?:"[^"]* [^"]*"|'[^']* [^']*')""")


def recurrences(sessions: Sequence[ObservedSession]) -> Iterator[Recurrence]:
    """Yield each failure of a command that recurs across the sessions and has a lesson."""
    by_signature = defaultdict(list)
    for session in sessions:
        for failure in _failures_in(session):
            by_signature[_signature(failure)].append(failure)

    successes = Successes(sessions)
    for signature, failures in by_signature.items():
        # Most failures occur in too few sessions for a lesson. Skipping them here saves time.
        if command_lessons.session_count(failures) < MIN_SOURCES:
            continue
        if recurrence := command_lessons.find_lesson(signature, failures, successes):
            yield recurrence


def _failures_in(session: ObservedSession) -> Iterator[Failure]:
    """Yield the session's failed commands that may hold a lesson, each with what the agent did about it."""
    for index, step in enumerate(session.steps):
        error_line = step.error_line
        if not step.command or not error_line:
            continue
        if step.lint_reports:  # the module `lint_rules` counts what linters report
            continue
        if error_lines.is_about_network(error_line):  # no fault of the command
            continue
        invocation = invocations.blamed_for(step)
        if invocation is None:
            continue
        if invocation.is_system_tool and not error_lines.is_about_spelling(error_line):
            continue  # `ls` of a missing file is no mistake, whereas an unknown flag is
        next_steps = session.steps[index + 1 : index + 1 + remedies.STEPS_LOOKED_AT]
        recovery = remedies.find(invocation, error_line, next_steps)
        yield Failure(session, step.time, invocation, error_line, recovery)


def _signature(failure: Failure) -> str:
    """Return the text by which failures are grouped, such as "jq: not found" or "gh: unknown stat"."""
    if error_lines.is_unmatched_glob(failure.error_line):  # the shell's error, whatever the program
        return "no matches found"
    if program := error_lines.missing_program(failure.error_line):  # each shell has its own wording
        return f"{program}: not found"
    if word := error_lines.rejected_word(failure.error_line):
        return f"{failure.invocation.program}: unknown {word.lstrip('-')}"
    masked_error = _PARTICULAR.sub("…", failure.error_line)
    # A task runner may start the line with a package's name, which is now a leading "…".
    return f"{failure.invocation.program}: {masked_error.lstrip('… ')}"
