"""Split a line of shell into the programs that it ran, and tell which of them an error is from."""

import functools
import itertools
import re
from typing import NamedTuple

from tacitlint.learn.observing import error_lines
from tacitlint.learn.observing.sessions import Step
from tacitlint.lint.shell import shell

# These come with the system, so their flags differ between machines. Their other errors are about one file.
_SYSTEM_TOOLS = (
    "[ awk base64 cat cd chmod cmp cp cut date diff du echo false file find grep head kill ln ls lsof man mkdir mv "
    "pkill printf ps pwd readlink rg rm sed sleep sort stat tail tee test touch tr tree true type uniq wc which xxd"
)
SYSTEM_TOOLS = frozenset(_SYSTEM_TOOLS.split())
# The name of a command that says nothing about what it runs.
INTERPRETER = re.compile(r"(?:python[\d.]*|node|ruby|perl|bash|sh|zsh|ssh|uv run)(?: -\w)?")
_SELDOM_FAILING = {("git", "status"), ("git", "log")}  # agents end a line with them, to see its result
_PLAIN_WORD = re.compile(r"[A-Za-z][\w:-]*")
_MAX_SUBCOMMANDS = 2


class Invocation(NamedTuple):
    """One program of a line, with its arguments."""

    words: tuple[str, ...]  # the program as it was typed, and its arguments
    wrapped: tuple[tuple[str, ...], ...]  # what it runs in turn: `pytest -q` for `uv run pytest -q`
    directory: str  # where the line told it to work, or else "."
    assignments: tuple[str, ...]  # the `NAME=value` words in front of it

    @property
    def program(self) -> str:
        return self.words[0]

    @property
    def is_system_tool(self) -> bool:
        innermost = self.wrapped[-1] if self.wrapped else self.words
        return shell.program_name(innermost[0]) in SYSTEM_TOOLS

    @property
    def name(self) -> tuple[str, ...]:
        """The program and its subcommands, such as `gh pr view`. A system tool has no subcommands."""
        if self.program in SYSTEM_TOOLS:
            return self.words[:1]
        return (self.program, *itertools.takewhile(is_plain_word, self.words[1 : 1 + _MAX_SUBCOMMANDS]))


def is_plain_word(word: str) -> bool:
    """True for a word that may be a subcommand: no flag, path, number or text."""
    return bool(_PLAIN_WORD.fullmatch(word))


@functools.lru_cache(maxsize=4096)
def in_line(line: str) -> tuple[Invocation, ...]:
    """Return the programs that a line runs, in order, or none if it cannot be parsed.

    The commands in the script of a `sh -c` or an `eval` are left out.
    """
    return tuple(
        _invocation(command, typed=line[command.start : command.end])
        for command in shell.commands(line)
        if command.parent_index is None and command.layers[0].program
    )


def _invocation(command: shell.Command, typed: str) -> Invocation:
    """Return the invocation for a parsed command. `typed` is the command's text in the line."""
    outer, *inner = command.layers  # for `uv run pytest`: first `uv`, then `pytest`
    # The parser drops a program's folder. Get it back from the text: `.venv/bin/pytest` may work where `pytest` fails.
    typed_words = [word for word in typed.split() if "=" not in word]  # skips `A=lib/python`
    program = next((word for word in typed_words if shell.program_name(word) == outer.program), outer.program)
    arguments = outer.arguments
    if program == "git" and arguments[:1] == ["-C"]:  # `-C FOLDER` is recorded in `directory` instead
        arguments = arguments[2:]
    return Invocation(
        words=(program, *arguments),
        wrapped=tuple((layer.program, *layer.arguments) for layer in inner),
        directory=command.working_directory(),
        assignments=tuple(command.assignments),
    )


def blamed_for(step: Step) -> Invocation | None:
    """Return the invocation in a failed command line that most likely printed the error.

    In a tie, the last invocation wins. Return None if the line cannot be parsed or runs no program.
    """
    _, _, text_after_error = step.error.partition(step.error_line)
    words_in_error, words_after_error = _words_in(step.error_line), _words_in(text_after_error)
    rejected = error_lines.rejected_word(step.error_line)

    def likelihood(invocation: Invocation) -> tuple[bool, int, bool, int]:
        """Return the signs that the error is this program's, the strongest first."""
        arguments = invocation.words[1:]
        has_rejected_word = bool(rejected) and any(
            error_lines.is_same_word(rejected, word) for word in arguments
        )
        mentions_in_error = len(words_in_error.intersection(invocation.words))
        does_real_work = not invocation.is_system_tool and invocation.name[:2] not in _SELDOM_FAILING
        mentions_after_error = len(words_after_error.intersection(arguments))
        return has_rejected_word, mentions_in_error, does_real_work, mentions_after_error

    return max(reversed(in_line(step.command)), key=likelihood, default=None)


def _words_in(text: str) -> set[str]:
    return {word.strip(".:") for word in re.findall(r"[\w./@:-]+", text)}
