"""Run work on a lesson's text in a worker process, so that a crash or a hang affects only that lesson."""

from collections.abc import Callable
from typing import TypeVar

from tacitlint.core.errors import UserError
from tacitlint.lint.engine import Engine
from tacitlint.lint.time_limit import OutOfTime, TimeLimit
from tacitlint.promote.draft import Decline

Value = TypeVar("Value")

_ALLOWED_CHARACTERS = 2**20  # the work may take as long as checking a file of this many characters


def run_in_worker(work: Callable[[], Value], subject: str) -> Value:
    """Call `work` in a worker process and return its result, which must be picklable.

    A Decline or UserError from `work` is raised again here. If `work` crashes or times out, raise a UserError
    about `subject`, such as "its example".
    """

    def value_or_error(_job: None) -> Value | Decline | UserError:
        """Run in the worker. Errors are returned, so that they reach the parent process as its result."""
        try:
            with TimeLimit(characters=_ALLOWED_CHARACTERS):
                return work()
        except OutOfTime:
            return UserError(f"{subject} runs away. Simplify it")
        except (Decline, UserError) as error:
            return error

    outcome = Engine().run_in_worker(value_or_error, job=None, subject=subject)
    if isinstance(outcome, Decline | UserError):
        raise outcome
    return outcome
