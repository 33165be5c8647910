"""Counting lessons."""

import os
import sys

import click

from tacitlint.cli import completion, output
from tacitlint.core.project import LOCK_FILE, Project
from tacitlint.lint import load_checks
from tacitlint.papercuts import nearest
from tacitlint.papercuts.audit import Audit, Flaw
from tacitlint.papercuts.capture import Ledger, Report
from tacitlint.papercuts.papercut import BACKLOG
from tacitlint.papercuts.store import Store
from tacitlint.promote.sync.drift import find_drift
from tacitlint.render.terminal import count, shorten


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
    **said: str,
) -> None:
    """Record a lesson, or one more hit on a known one."""
    if bool(same_as) + new + bool(from_global) > 1 or (is_global and from_global):
        raise click.UsageError(
            "Give only one of --same-as, --new and --from-global; the last is never --global."
        )
    project, report = Project.find(), Report(paths=paths, **said)
    ledger = Ledger.holding(project, same_as, is_global)
    shortlist = [] if same_as or from_global else nearest.lessons(project, report.text).matches
    near = [match.document for match in shortlist]
    for name, _, known in near:
        output.remark(f"near: {name} ({count(known['hits'], 'hit')}) {shorten(known['description'], 80)}")
    if same_as:
        done = ledger.hit(same_as, report, reword)
    else:
        done = ledger.from_global(from_global, report) if from_global else ledger.add(report, new)
    own = done.papercut
    if own.state == BACKLOG:
        spare = ", ".join(lesson.id for lesson in ledger.least_hit()[:3])
        output.remark(
            f"The tier is at its cap, so this is in the backlog. Promote a lesson, or retire one of: {spare}."
        )
    output.result(output_format, done.as_json() | {"nearest": [own.name for own in near]}, done.as_lines())


@click.command()
@click.option("--fix", is_flag=True, help="Reconcile what needs no judgement. No lesson is deleted.")
@click.option("--local", is_flag=True, help="Leave the personal tier alone.")
@output.format_option()
def audit(fix: bool, local: bool, output_format: str) -> None:
    """Verify that the counters, the log, the lock and the checks agree."""
    project = Project.require()
    tiers = [
        Audit(
            Store.of(project),
            project.settings["promote_at"],
            project.checks,
            load_checks.files_by_id(project),
        )
    ]
    tiers += [] if local else [Audit(Store.personal(), project.settings["promote_at"], None)]
    for flaw in (flaw for tier in tiers if fix for flaw in tier.fix()):
        output.remark(f"fixed: {flaw.lesson} {flaw.text}.")
    flaws = [flaw for tier in tiers for flaw in tier.flaws()] + _lock_flaws(project)
    errors = sum(flaw.is_error for flaw in flaws)
    if output_format == "json":
        rows = [{"lesson": f.lesson, "text": f.text, "remedy": f.remedy, "error": f.is_error} for f in flaws]
        output.print_json({"flaws": rows})
    else:
        for flaw in flaws:
            output.say(
                f"{'error' if flaw.is_error else 'warning'}: {flaw.lesson} {flaw.text}.\n  mend it: {flaw.remedy}"
            )
        lessons = count(sum(len(tier.store.load()) for tier in tiers), "lesson")
        output.say(f"Audited {lessons}: {count(errors, 'error')}, {count(len(flaws) - errors, 'warning')}.")
    sys.exit(int(bool(errors)))


def _lock_flaws(project: Project) -> list[Flaw]:
    """Return what `sync --check` finds, in a project that uses `sync`."""
    if not os.path.exists(project.path(LOCK_FILE)):
        return []
    drift, remedy = find_drift(project), "tacitlint sync"
    flaws = [Flaw(name, text, remedy) for name, text in drift.errors]
    flaws += [
        Flaw(LOCK_FILE, f"cannot be verified: {problem.rstrip('.')}", "correct that file")
        for problem in drift.plan.problems
    ]
    return flaws + [Flaw(rule.place, "is a new rule", remedy, is_error=False) for rule in drift.new_rules]
