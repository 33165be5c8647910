"""Ending a command that has shown what it could read, but had to refuse some files, such as one not in UTF-8."""

import sys
from collections.abc import Sequence

from tacitlint.cli import output


def exit_if_any(problems: Sequence[str]) -> None:
    """Print why each file was refused, and exit with 2. Do nothing if none was."""
    if problems:
        output.print_problems(problems)
        sys.exit(2)
