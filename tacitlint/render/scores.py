"""The scoreboard, for the terminal and as a page."""

from collections.abc import Iterator, Sized
from datetime import date

from tacitlint.learn.scoreboard import Scoreboard
from tacitlint.papercuts import fields
from tacitlint.render.terminal import count, safe, safe_line, shorten

_ROWS = 20


def as_lines(board: Scoreboard) -> Iterator[str]:
    blocked = {own.check: own.blocked for own in board.checks}
    width = max((len(own.id) for own in board.lessons[:_ROWS]), default=0)
    if board.lessons:
        yield f"Hits  Since promotion  Blocks  {'State':<8}  Lesson"
    for own in board.lessons[:_ROWS]:
        since, text = own.hits_after if own.promoted_on else "", safe_line(shorten(own.text, 50))
        yield f"{own.hits:>4}  {since:>15}  {blocked.get(own.id, ''):>6}  {own.state:<8}  {own.id:<{width}}  {text}"
    yield from [""] * bool(board.lessons)
    totals: dict[str, Sized] = {
        "lesson": board.lessons,
        "check": board.checks,
        "instinct": board.instincts,
        "candidate": board.candidates,
    }
    yield f"{', '.join(count(len(own), noun) for noun, own in totals.items())} waiting."
    yield f"Blocks on this machine: {', '.join(f'{n} at {gate}' for gate, n in board.gates.items()) or 'none'}."
    for fact, command in attention(board):
        yield f"{fact}: `{command}`"
    if board.never_fired:
        yield f"Never fired here: {', '.join(board.never_fired)}."


def attention(board: Scoreboard) -> Iterator[tuple[str, str]]:
    """What the user should act on, each with the command."""
    for name in board.due:
        yield f"{name} is due", f"tacitlint promote {name}"
    for name in board.global_due:
        yield f"{name} is due (global)", f"tacitlint capture --from-global {name} TEXT"
    for own in (own for own in board.checks if own.is_often_waived):
        fact = f"{own.check} was waived in {own.waived_cases} of {count(own.cases, 'case')}"
        yield fact, f"tacitlint demote {own.check}"


def as_html(board: Scoreboard) -> str:
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("tacitlint.render", ""), autoescape=True, undefined=jinja2.StrictUndefined
    )
    pages.filters["code_spans"] = lambda text: fields.CODE_SPAN.sub(r"\0\2\0", safe(text)).split("\0")
    return pages.get_template("report.html").render(
        board=board, attention=list(attention(board)), today=date.today()
    )
