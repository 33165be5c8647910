"""Run a provider's program on a prompt, away from any project, and read what it prints."""

import json
import os
import re
import subprocess
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tacitlint.core import files, home, programs
from tacitlint.core.errors import UserError
from tacitlint.core.settings import STARTED_BY_TACITLINT

_TIMEOUT_SECONDS = 900  # drafting thirty checks takes minutes
_MAX_QUOTED = 300  # characters of a program's output in an error message
_JSON_AT_LINE_START = re.compile(r"^[\[{]", re.MULTILINE)
_WARNING_LINE = re.compile(r"^warning:.*\n", re.MULTILINE | re.IGNORECASE)
_FOLDER_LOCK = threading.Lock()  # several threads call the same provider at once


class Finished(NamedTuple):
    """A run of a program that has ended."""

    program: str
    exit_code: int
    stdout: str
    stderr: str

    def failure(self, cause: object = None) -> UserError:
        """Return the error for a failed run. With no `cause`, it quotes stderr, or stdout if stderr only warns.

        The warnings are quoted only if the program printed nothing else.
        """
        if cause:
            return UserError(f"`{self.program}` failed: {str(cause)[:_MAX_QUOTED]}")
        stderr_without_warnings = _WARNING_LINE.sub("", self.stderr)
        output = (stderr_without_warnings or self.stdout or self.stderr).strip()[:_MAX_QUOTED]
        return UserError(
            f"`{self.program}` failed with exit code {self.exit_code}: {output or 'it printed nothing'}"
        )


def run(
    program: str,
    arguments: Sequence[str],
    prompt: str = "",
    env: Mapping[str, str] | None = None,
    settings_files: Mapping[str, str] | None = None,
) -> Finished:
    """Run the program in its folder in tacitlint's home. Raise UserError if it cannot start or finish.

    `settings_files` are written there first, and stay for later runs. It maps each file's relative path to its
    text. `env` is added to this process's environment.
    The prompt goes to stdin: it is too long for an argument, and on Windows `cmd.exe` would interpret it.
    """
    path = programs.find(program)  # given only its name, Windows would not find npm's `name.cmd`
    if path is None:
        raise UserError(f"`{program}` is not on PATH.")
    # STARTED_BY_TACITLINT keeps tacitlint from recording the program's session as one of the user's.
    full_env = {**os.environ, **(env or {}), STARTED_BY_TACITLINT: "1"}
    try:
        done = subprocess.run(
            [path, *arguments],
            input=prompt.encode("utf-8", "replace"),
            cwd=_prepare_folder(program, settings_files or {}),
            env=full_env,
            timeout=_TIMEOUT_SECONDS,
            capture_output=True,
        )
    except subprocess.TimeoutExpired as error:
        raise UserError(f"`{program}` gave no answer within {_TIMEOUT_SECONDS} s.") from error
    except OSError as error:
        raise UserError(f"`{program}` could not be started: {error}") from error
    return Finished(
        program, done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    )


def _prepare_folder(program: str, settings_files: Mapping[str, str]) -> str:
    """Write the files in the program's working folder, and return that folder.

    The folder is in tacitlint's home. A temporary folder would be unsafe: an agent also loads settings from the
    parents of its working folder, and anyone can write to /tmp.
    """
    folder = home.path("providers", program)
    with _FOLDER_LOCK:
        os.makedirs(folder, exist_ok=True)
        for name, text in settings_files.items():
            path = os.path.join(folder, name)
            if files.read_text(path) != text:  # Windows cannot replace a file that another call has open
                files.write_text(path, text)
    return folder


def json_objects(text: str) -> list[dict[str, Any]]:
    """Return the JSON objects that start a line, alone or in a list. Other lines, such as a log's, are skipped."""
    values = []
    position = 0
    while start := _JSON_AT_LINE_START.search(text, position):
        try:
            value, position = json.JSONDecoder().raw_decode(text, start.start())
        except (ValueError, RecursionError):  # such as "[log_2b94c6] sending request"
            position = start.end()
            continue
        values += value if isinstance(value, list) else [value]
    return [value for value in values if isinstance(value, dict)]
