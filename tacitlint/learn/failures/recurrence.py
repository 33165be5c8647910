"""What each kind of failure mining returns."""

import re
from typing import NamedTuple

from tacitlint.core.text import collapse_whitespace
from tacitlint.learn.instincts.instinct import Instinct
from tacitlint.learn.observing.sessions import ObservedSession
from tacitlint.learn.proposed_lesson import ProposedLesson

_MAX_QUOTED_LENGTH = 120
# The folders of an absolute path: `/home/me/` in `/home/me/a.py`. They differ between machines and may name the user.
_FOLDERS_FROM_ROOT = re.compile(r"(?<![\w.:/*-])/(?:[\w.@+-]+/)+")


class Occurrence(NamedTuple):
    session: ObservedSession
    detail: str  # what happened, for a person to read
    cost: int  # the calls that it wasted


class Recurrence(NamedTuple):
    """One failure, with each time that it was seen. `miner` drops one that only a single session had."""

    lesson: ProposedLesson
    occurrences: list[Occurrence]
    # The agent is told an instinct without the user's review, so an instinct never quotes a program's output.
    instinct: Instinct | None = None


def quoted(text: str) -> str:
    """Return a command or a program's message as one short line of markdown inline code.

    Backticks become `'`, so that the text cannot end the inline code. The folders of absolute paths become `…/`,
    and a final full stop is dropped.
    """
    one_line = _FOLDERS_FROM_ROOT.sub("…/", collapse_whitespace(text)).replace("`", "'").removesuffix(".")
    cut = one_line if len(one_line) <= _MAX_QUOTED_LENGTH else f"{one_line[:_MAX_QUOTED_LENGTH]}…"
    return f"`{cut}`"
