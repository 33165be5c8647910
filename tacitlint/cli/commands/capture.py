"""`tacitlint capture`."""

import click

from tacitlint.agents import all_agents
from tacitlint.cli import completion, output
from tacitlint.core.project import Project
from tacitlint.papercuts import nearest
from tacitlint.papercuts.capture import Ledger
from tacitlint.papercuts.papercut import active_by_fewest_hits
from tacitlint.papercuts.report import Report
from tacitlint.papercuts.state import State
from tacitlint.papercuts.store import Store
from tacitlint.render.terminal import count, shorten

_DESCRIPTION_WIDTH = 80
_SUGGESTED_FOR_RETIREMENT = 3


@click.command()
@click.argument("text", default="")
@click.option("--why", default="", help="The root cause: why it was written that way.")
@click.option("--class", "kind", default="", help="The class of mistake.")
@click.option(
    "--source", metavar="REF", default="", help="A pull request, say.  [default: the agent's session]"
)
@click.option("--paths", metavar="GLOB", multiple=True, help="Where it applies. May be repeated.")
@click.option("--bad", metavar="CODE", default="", help="An example of the mistake.")
@click.option("--good", metavar="CODE", default="", help="The same, done right.")
@click.option("--language", default="", help="The language of the examples.")
@click.option("--same-as", metavar="ID", shell_complete=completion.lessons, help="Add a hit to this lesson.")
@click.option("--reword", is_flag=True, help="With --same-as: TEXT replaces the lesson's wording.")
@click.option("--new", is_flag=True, help="Add it even though it repeats a lesson.")
@click.option("--global", "is_global", is_flag=True, help="A general lesson, which follows you everywhere.")
@click.option("--from-global", metavar="ID", help="TEXT is the local form of this global lesson.")
@output.format_option()
def capture(
    same_as: str | None,
    reword: bool,
    new: bool,
    is_global: bool,
    from_global: str | None,
    output_format: str,
    paths: tuple[str, ...],
    **report_fields: str,
) -> None:
    """Record a lesson, or one more hit on a known one."""
    modes_given = [mode for mode in (same_as, new, from_global) if mode]
    if len(modes_given) > 1 or (is_global and from_global):
        raise click.UsageError(
            "Give only one of --same-as, --new and --from-global; the last is never --global."
        )
    project = Project.find()
    report = Report(paths=paths, **report_fields)  # TEXT, and the options that describe the mistake
    # The ledger records lessons and hits, in the project's store or in the user's global one.
    ledger = Ledger.for_lesson(
        project, lesson_id=same_as, is_global=is_global, session_id=all_agents.session_id()
    )
    nearest_ids = []
    if same_as:
        captured = ledger.hit(same_as, report, reword)
    elif from_global:
        captured = ledger.add_from_global(from_global, report)
    else:
        nearest_ids = _show_nearest(project, report.text)
        captured = ledger.add(report, even_if_repeat=new)
    if captured.papercut.state is State.BACKLOG:
        _suggest_making_room(ledger.store)
    output.result(output_format, captured.as_json() | {"nearest": nearest_ids}, captured.as_lines())


def _show_nearest(project: Project, text: str) -> list[str]:
    """Print the known lessons that are nearest to `text`, and return their ids."""
    results = nearest.lessons(project, text)
    output.print_notices(results.problems)
    documents = [match.document for match in results.matches]
    for document in documents:
        hits = count(document.details["hits"], "hit")
        description = shorten(document.details["description"], _DESCRIPTION_WIDTH)
        output.remark(f"near: {document.name} ({hits}) {description}")
    return [document.name for document in documents]


def _suggest_making_room(store: Store) -> None:
    """Say that the lesson went to the backlog because the store has its maximum of active lessons.

    Suggest the active lessons with the fewest hits for retirement.
    """
    least_hit = active_by_fewest_hits(store.load())[:_SUGGESTED_FOR_RETIREMENT]
    ids = ", ".join(papercut.id for papercut in least_hit)
    output.remark(
        f"The tier is at its cap, so this is in the backlog. Promote a lesson, or retire one of: {ids}."
    )
