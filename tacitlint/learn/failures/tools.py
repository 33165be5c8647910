"""Group the failures of tools other than the shell and the file tools, such as a call of a skill that is not there."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tacitlint.learn.failures.recurrence import Occurrence, Recurrence, quoted
from tacitlint.learn.observing.sessions import ObservedSession
from tacitlint.learn.proposed_lesson import ProposedLesson

# A short JSON string. A tool's input may have been cut short, so a JSON parser could not read it.
_SHORT_STRING = re.compile(r'"([^"\\]{1,80})"')


def recurrences(sessions: Sequence[ObservedSession]) -> Iterator[Recurrence]:
    """Yield a lesson for each distinct error of a tool, if the error names a key or value of the tool's input.

    An error that names nothing in the input, such as a time-out, is not the agent's to avoid.
    """
    by_error = defaultdict(list)
    for session in sessions:
        for step in session.steps:
            if step.other_input and (blamed := _blamed_part(step.other_input, step.error_line)):
                occurrence = Occurrence(session, f"{step.tool} failed for {quoted(blamed)}", cost=1)
                by_error[step.tool, blamed, step.error_line].append(occurrence)

    for (tool, blamed, error_line), occurrences in by_error.items():
        advice = f"Do not call the tool {quoted(tool)} with {quoted(blamed)}."
        text = f"{advice}\nWhy: it fails with {quoted(error_line)}."
        yield Recurrence(ProposedLesson(text, subject=tool, key=advice), occurrences)


def _blamed_part(tool_input: str, error_line: str) -> str:
    """Return the last key or value of the input that the error quotes or ends with, or ""."""
    quoted_in_error = re.findall(r"""[`'"]([^`'"]+)[`'"]""", error_line)
    ending_of_error = re.findall(r": (\S+)$", error_line)  # "ship" in "Unknown skill: ship"
    input_parts: list[str] = _SHORT_STRING.findall(tool_input)
    for part in reversed(input_parts):
        if part in quoted_in_error or part in ending_of_error:
            return part
    return ""
