"""This machine's scoreboard for the terminal, and what in it needs attention.

A "hit" is one time that a lesson's mistake was made. A lesson is "due" once it has enough hits to be promoted to a
check. A reminder is a check that only shows the agent a lesson, and it "fires" each time that it does.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tacitlint.learn.reminder_scores import ReminderScore
from tacitlint.learn.scoreboard import Scoreboard
from tacitlint.papercuts.papercut import promotion_command
from tacitlint.render import broken_rules
from tacitlint.render.terminal import count, safe_line, shorten

_MAX_ROWS = 20
_TEXT_WIDTH = 50


class Action(NamedTuple):
    """Something that needs the user's attention, and the command that deals with it."""

    reason: str
    command: str


def as_lines(board: Scoreboard) -> Iterator[str]:
    """Yield the scoreboard: tables of the lessons, broken rules and reminders, then totals and what needs attention."""
    if board.lessons:
        yield from _lesson_table(board)
        yield ""
    if board.rules:
        yield from broken_rules.as_lines(board.rules)
        yield ""
    if fired := [score for score in board.reminders if score.fired]:
        yield from _reminder_table(fired)
        yield ""
    yield _totals(board)
    blocks = ", ".join(f"{number} at {gate}" for gate, number in board.gates.items())
    yield f"Blocks on this machine: {blocks or 'none'}."
    for action in actions(board):
        yield f"{action.reason}: `{action.command}`"
    if board.never_fired:
        yield f"Never fired here: {', '.join(board.never_fired)}."


def reminder_as_lines(score: ReminderScore) -> Iterator[str]:
    """Yield how often a reminder fired, and each hit that came after it was first shown."""
    if not score.fired:
        yield f"{score.check} has not fired on this machine."
        return
    yield f"{score.check} fired {count(score.fired, 'time')} on this machine, first on {score.first_shown}."
    for hit in score.hits_after_shown:
        yield safe_line(f"  Hit after it was shown: {hit.day} {hit.source}".rstrip())


def _lesson_table(board: Scoreboard) -> Iterator[str]:
    """Yield a table of the most hit lessons. Each column of numbers is as wide as its title."""
    lessons = board.lessons[:_MAX_ROWS]
    blocks_by_check = {score.check: score.blocked for score in board.checks}
    id_width = max(len(lesson.id) for lesson in lessons)
    yield "Hits  Since promotion  Blocks  State     Lesson"
    for lesson in lessons:
        hits_since = lesson.hits_after if lesson.promoted_on else ""
        blocks = blocks_by_check.get(lesson.id, "")  # a promoted lesson's check has the lesson's id
        text = safe_line(shorten(lesson.text, _TEXT_WIDTH))
        yield f"{lesson.hits:>4}  {hits_since:>15}  {blocks:>6}  {lesson.state:<8}  {lesson.id:<{id_width}}  {text}"


def _reminder_table(reminders: list[ReminderScore]) -> Iterator[str]:
    """Yield a table of how often each reminder fired, and how many hits came after it was first shown."""
    yield "Fired  Hits since  Reminder"
    for reminder in reminders[:_MAX_ROWS]:
        yield f"{reminder.fired:>5}  {len(reminder.hits_after_shown):>10}  {reminder.check}"


def _totals(board: Scoreboard) -> str:
    """Return a line such as "3 lessons, 2 checks, 0 instincts, 1 candidate waiting."."""
    totals = [count(len(board.lessons), "lesson"), count(len(board.checks), "check")]
    if board.reminders:
        totals.append(count(len(board.reminders), "reminder"))
    totals.append(count(len(board.instincts), "instinct"))
    totals.append(f"{count(len(board.candidates), 'candidate')} waiting")
    return f"{', '.join(totals)}."


def actions(board: Scoreboard) -> Iterator[Action]:
    """Yield an action for each due lesson, each often waived check, and each reminder that did not prevent a hit."""
    for lesson_id in board.due:
        yield Action(f"{lesson_id} is due", promotion_command(lesson_id))
    for lesson_id in board.global_due:
        yield Action(f"{lesson_id} is due (global)", promotion_command(lesson_id, is_global=True))
    for score in board.checks:
        if score.is_often_waived:
            reason = f"{score.check} was waived in {score.waived_cases} of {count(score.cases, 'case')}"
            yield Action(reason, f"tacitlint demote {score.check}")
    for reminder in board.reminders:
        if hits := len(reminder.hits_after_shown):
            reason = f"{reminder.check} had {count(hits, 'hit')} after it was shown"
            yield Action(reason, f"tacitlint explain {reminder.check}")
