"""Read a commit's message from the arguments of a `git commit`."""

import os
import re

from tacitlint.core import files, roots
from tacitlint.gates.simulation.git_options import GitCall
from tacitlint.lint.shell.shell import UNKNOWN

STANDARD_INPUT = ("-", "/dev/stdin")  # as the file of `-F`


def given_text(call: GitCall, directory: str, standard_input: str = UNKNOWN) -> str:
    """Return the text of `-m` and `-F`, with `UNKNOWN` for each part that is known only when the command runs."""
    file_texts = [
        standard_input if name in STANDARD_INPUT else _read_message_file(directory, name)
        for name in call.values("file")
    ]
    return "\n\n".join([*call.values("message"), *file_texts])


def given_trailers(call: GitCall) -> str:
    """Return the lines that `--trailer` adds, each as `key: value`. Git also accepts `key=value`."""
    return "\n".join(re.sub(r"\s*[=:]\s*", ": ", trailer, count=1) for trailer in call.values("trailer"))


def _read_message_file(directory: str, name: str) -> str:
    if UNKNOWN in name:
        return UNKNOWN
    path = os.path.join(directory, roots.native_path(name))
    if not os.path.isfile(path):  # an earlier command of the line may write it
        return UNKNOWN
    return (files.read_bytes(path) or b"").decode("utf-8", "replace")
