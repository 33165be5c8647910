"""The report as one page that needs no script and no other file."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from tacitlint.core.commit_message import short_id
from tacitlint.learn.scoreboard import Scoreboard
from tacitlint.papercuts import fields
from tacitlint.render import scores
from tacitlint.render.report import wording
from tacitlint.render.terminal import safe
from tacitlint.report.figures import TeamReport


class _Run(NamedTuple):
    """A piece of a text: either prose, or the code between a pair of backticks."""

    text: str
    is_code: bool


def render(report: TeamReport, board: Scoreboard, uncommitted: list[str]) -> str:
    """Return the page. `board` has this machine's figures, and `uncommitted` the changed files that `report` lacks."""
    import jinja2  # noqa: PLC0415 (slow to import, and the other formats do not need it)

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tacitlint.render.report", package_path=""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["runs"] = _prose_and_code  # the template uses it to put code in `<code>` tags
    environment.filters["figure"] = wording.figure
    environment.filters["short_id"] = short_id
    page = environment.get_template("page.html").render(
        team=report,
        wording=wording,
        board=board,
        actions=list(scores.actions(board)),
        uncommitted=uncommitted,
        today=date.today(),
    )
    return safe(page)


def _prose_and_code(text: str) -> Iterator[_Run]:
    """Split a text into its prose and its code spans."""
    position = 0
    for span in fields.CODE_SPAN.finditer(text):
        yield _Run(text[position : span.start()], is_code=False)
        yield _Run(span["code"], is_code=True)
        position = span.end()
    yield _Run(text[position:], is_code=False)
