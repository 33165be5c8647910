"""Which checks a shell command asks to skip."""

import os
import re

from tacitlint.core.commit_message import SKIP_TRAILER
from tacitlint.gates.simulation import commit_message, git_options
from tacitlint.gates.skips import VARIABLE, split_ids
from tacitlint.lint.shell.shell import UNKNOWN, Command
from tacitlint.lint.shell.shell_state import exported_variables

# Captures `a,b` in the line `Tacitlint-Ignore: a,b reason`. `UNKNOWN` stands for an expansion such as `$ID`.
_TRAILER_IN_MESSAGE = rf"(?im)^[ \t]*{SKIP_TRAILER}:[ \t]*([\w.,{UNKNOWN}-]+)"
_PRINTING_COMMAND = r"\b(?:echo|printf)\b[^;&|\n]*"  # an `echo` or `printf`, up to the command's end
_QUOTE_BEFORE_TRAILER = r"""['"](?=(?i:tacitlint))"""  # the first quote of `"Tacitlint-Ignore: a"`


def ids(command: Command, line: str, cwd: str = ".") -> set[str]:
    """Return the ids of the checks that one command of a shell line asks to skip.

    A command asks by setting TACITLINT_SKIP, or with a `Tacitlint-Ignore:` trailer in a commit's message. Here
    a trailer counts even if it gives no reason, because the user is asked about any attempt to skip. The push
    gate still requires the reason. `cwd` is the folder in which the line starts.
    """
    skipped = set()
    for assignment in [*command.assignments, *exported_variables(command.program, command.arguments)]:
        if assignment.startswith(f"{VARIABLE}="):
            skipped.update(split_ids(assignment.removeprefix(f"{VARIABLE}=")))
    if command.program == "git":
        for listed in re.findall(_TRAILER_IN_MESSAGE, _possible_message(command, line, cwd)):
            skipped.update(split_ids(listed))
    return skipped


def _possible_message(command: Command, line: str, cwd: str) -> str:
    """Return all the text that may end up in a git command's commit message; "" if it is no `git commit`."""
    call = git_options.parse(command.arguments)
    if call.verb != "commit":
        return ""
    text = commit_message.given_text(call, os.path.join(cwd, command.working_directory()))
    parts = [text, commit_message.given_trailers(call)]
    if UNKNOWN in text or call.has("file"):  # the text may come from a here-document or from another command
        parts.append(_with_line_breaks(line))
    return "\n".join(parts)


def _with_line_breaks(line: str) -> str:
    r"""Return a shell line with line breaks added, so that a trailer in it is at the start of a line.

    Each `\n` escape becomes a line break. So does the opening quote in `echo "Tacitlint-Ignore: a"`, and likewise
    after `printf`, `NAME=` and `<<<`.
    """
    line = re.sub(_PRINTING_COMMAND, lambda command: re.sub(_QUOTE_BEFORE_TRAILER, "\n", command[0]), line)
    return re.sub(rf"\\n|(?:=|<<< *){_QUOTE_BEFORE_TRAILER}", "\n", line)
