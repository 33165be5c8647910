"""Parse or search a lesson's text in one of the engine's workers, where a crash costs only that lesson."""

from collections.abc import Callable
from typing import TypeVar

from tacitlint.core.errors import UserError
from tacitlint.lint.engine import Engine
from tacitlint.lint.time_limit import OutOfTime, TimeLimit
from tacitlint.promote.draft import Decline

Value = TypeVar("Value")

_TIME_BUDGET = 2**20  # the work may take as long as checking a file of this many characters


def run_in_worker(work: Callable[[], Value], subject: str) -> Value:
    """Return `work()`, which must be picklable. A Decline or UserError that it raises is raised here.

    If it crashes or runs out of time, raise a UserError about `subject`, such as "its example".
    """

    def value_or_error(_: None) -> Value | Decline | UserError:
        try:
            with TimeLimit(_TIME_BUDGET):
                return work()
        except OutOfTime:
            return UserError(f"{subject} runs away. Simplify it")
        except (Decline, UserError) as error:
            return error

    outcome = Engine().run(value_or_error, None, subject)
    if isinstance(outcome, Decline | UserError):
        raise outcome
    return outcome
