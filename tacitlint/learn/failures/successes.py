"""The commands that worked in the sessions. No check should ban a command that is known to work."""

import re
from collections.abc import Sequence

from tacitlint.learn.failures import invocations
from tacitlint.learn.observing.sessions import ObservedSession

# A fallback, errors that are thrown away, or a job in the background.
_HIDES_FAILURE = re.compile(r"\|\||[2&]> ?/dev/null|> ?/dev/null 2>&1|(?<!&)&$", re.MULTILINE)


class Successes:
    def __init__(self, sessions: Sequence[ObservedSession]) -> None:
        self._time_by_line: dict[str, float] = {}  # when each line last worked
        for session in sessions:
            for step in session.steps:
                if step.command and not step.has_failed and not step.error_line:
                    self._time_by_line[step.command] = max(step.time, self._time_by_line.get(step.command, 0))

    def last_time_of(self, command: str) -> float | None:
        """Return when a command such as `gh pr diff --stat` last worked, with any further arguments, or None."""
        times = [
            self._time_by_line[line]
            for line in self._trustworthy_lines_with(command)
            if any(_is_run_of(command, invocation.words) for invocation in invocations.in_line(line))
        ]
        return max(times, default=None)

    def _trustworthy_lines_with(self, command: str) -> list[str]:
        """Return the successful lines that hold each word of the command, except lines that could hide a failure."""
        words = command.split()
        return [
            line
            for line in self._time_by_line
            if all(word in line for word in words) and not _HIDES_FAILURE.search(line)
        ]


def _is_run_of(command: str, words: tuple[str, ...]) -> bool:
    """True if `words` start with the command's program and subcommands, and have each of the command's flags."""
    program, *arguments = command.split()
    name = (program, *(word for word in arguments if not word.startswith("-")))
    if words[: len(name)] != name:
        return False
    # `--depth=1` counts as `--depth`. The words after `--` are not the program's flags.
    words_without_values = {word.partition("=")[0] for word in _before_double_dash(words)}
    return set(arguments) <= words_without_values


def _before_double_dash(words: tuple[str, ...]) -> tuple[str, ...]:
    return words[: words.index("--")] if "--" in words else words
