"""Ending a command that has shown what it could read, but met problems, such as a file that is not in UTF-8."""

import sys
from collections.abc import Sequence

from tacitlint.cli import output


def exit_if_any(problems: Sequence[str]) -> None:
    """Print each problem as an error, and exit with 2. Do nothing if there is none."""
    if problems:
        output.print_problems(problems)
        sys.exit(2)
