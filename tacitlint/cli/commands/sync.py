"""`tacitlint sync`."""

import shutil
import sys

import click

from tacitlint.agents.all_agents import AGENTS
from tacitlint.cli import output
from tacitlint.cli.model_options import exit_code, make_asker, model_options, print_waiting
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.llm.askers import Asker, ProviderAsker
from tacitlint.llm.providers.registry import choose_provider
from tacitlint.promote.drafters.model.batch import MAX_CALLS, MAX_CHARACTERS, make_batches
from tacitlint.promote.sync import broken_rules
from tacitlint.promote.sync.drift import find_drift
from tacitlint.promote.sync.plan import Plan, write
from tacitlint.promote.sync.planner import Planner
from tacitlint.render import sync_table
from tacitlint.render.terminal import count
from tacitlint.rules.lock import Outcome

_FALLBACK_TERMINAL_SIZE = (120, 24)  # columns and lines, for output that does not go to a terminal


@click.command()
@model_options(max_calls=None)
@output.dry_run_option
@click.option(
    "--check", is_flag=True, help="Write nothing; exit 1 if a rule with a check has changed or gone."
)
@output.format_option()
def sync(
    draft: bool,
    requests: str | None,
    model: str | None,
    max_calls: int | None,
    dry_run: bool,
    check: bool,
    output_format: str,
) -> None:
    """Turn the rules in AGENTS.md and its kin into proven checks, and keep them in step."""
    if check and (draft or requests):
        raise click.UsageError("--check asks no model. Leave out --draft and --requests.")
    project = Project.find()
    if check:
        sys.exit(_check(project, output_format))
    asker = make_asker(draft, requests, model, max_calls)
    plan = _run(project, asker, dry_run, output_format)
    if asker is None and output_format == "text" and _user_wants_model(plan):
        # Run again, as with `--draft`.
        plan = _run(project, ProviderAsker(model, max_calls, report=output.remark), dry_run, output_format)
    # `problems` kept `sync` from doing all its work. `failures` are errors in checks written out in a rules file.
    sys.exit(exit_code(has_problems=bool(plan.problems), has_failures=bool(plan.failures)))


def _run(project: Project, asker: Asker | None, dry_run: bool, output_format: str) -> Plan:
    """Plan the checks for the rules, write them unless this is a dry run, print the outcome, and return the plan."""
    plan = Planner(project).plan(asker)
    if not dry_run:
        write(project, plan)
    # With `--requests DIR`, each question for a model is written to a file there, and the user has it answered
    # and runs the command again. While some have no answer, the outcome is incomplete and is not shown.
    waiting = asker.waiting if asker else []
    if output_format == "json":
        output.print_json(sync_table.as_json(plan, waiting))
    elif waiting:
        print_waiting(waiting)
    else:
        width = shutil.get_terminal_size(_FALLBACK_TERMINAL_SIZE).columns
        hooks_are_installed = any(agent.installer().is_installed(project) for agent in AGENTS.values())
        broken = broken_rules.in_plan(project, plan)
        click.echo(sync_table.as_text(plan, broken, dry_run, hooks_are_installed, width, output.paint()))
    output.print_notices(plan.notices)
    output.print_problems(dict.fromkeys(plan.failures + plan.problems))  # each one once
    return plan


def _check(project: Project, output_format: str) -> int:
    """Report how the checks differ from the rules files, and return the exit code."""
    drift = find_drift(project)
    errors = [f"{error.check_id} {error.complaint}." for error in drift.errors]
    if output_format == "json":
        output.print_json(sync_table.as_json(drift.plan, waiting=[]) | {"errors": errors})
    else:
        output.say("\n".join(sync_table.drift_as_lines(drift)))
    output.print_notices(drift.plan.notices)
    output.print_problems(drift.plan.problems)
    return exit_code(has_problems=bool(drift.plan.problems), has_failures=bool(errors))


def _user_wants_model(plan: Plan) -> bool:
    """Ask the user whether a model should read the rules that need one, after saying the cost and what is sent.

    Return False without asking if no rule is pending, a model has nothing left to read, there is no terminal, or
    no agent's program is found.
    """
    some_rule_is_pending = any(rule.entry.outcome is Outcome.PENDING for rule in plan.rules)
    if not some_rule_is_pending or not plan.unread_by_model:
        return False
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        provider = choose_provider()
    except UserError:
        return False
    batches = make_batches(to_ask=plan.unread_by_model, every_lesson=[rule.lesson for rule in plan.rules])
    # The rules are sent in batches. One batch takes 1 to MAX_CALLS calls, and at most MAX_CHARACTERS.
    min_calls = len(batches)
    max_calls = len(batches) * MAX_CALLS
    max_characters = len(batches) * MAX_CHARACTERS
    output.say(
        f"\n`{provider.PROGRAM}` can read them now, in {min_calls} to {count(max_calls, 'call')} "
        f"and at most {max_characters:,} characters.\nIt is sent the rules files, the names of files "
        "and folders, and the lines of code and commits that match, with secrets masked."
    )
    return click.confirm("Ask it?")
