"""`tacitlint list`."""

import dataclasses

import click

from tacitlint.cli import output, refusals
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn import rule_hits
from tacitlint.lint import load_checks, overrides
from tacitlint.papercuts import fields
from tacitlint.papercuts.papercut import Papercut
from tacitlint.papercuts.store import Store, read_outside
from tacitlint.render import broken_rules as render
from tacitlint.render.terminal import count, shorten
from tacitlint.rules.broken_rule import BrokenRule

_SUMMARY_WIDTH = 70


@click.command("list")
@click.option("--from", "source", metavar="FILE", type=click.Path(), help="Read any lessons file instead.")
@click.option("--global", "is_global", is_flag=True, help="The global lessons instead.")
@output.format_option()
def list_lessons(source: str | None, is_global: bool, output_format: str) -> None:
    """List the lessons, most hit first."""
    if source:  # a file that belongs to no store of lessons
        _print(read_outside(Project.find(), source), [], output_format)
        return
    store = Store.of_global_lessons() if is_global else Store.of(Project.require())
    papercuts, problems = store.read()
    rules = [] if is_global else _rules_with_hits(Project.require(), known_problems=problems)
    _print(papercuts, rules, output_format)
    output.print_notices(store.unread_notices())
    if not is_global:
        output.print_notices(_override_notices(Project.require(), papercuts))
    refusals.exit_if_any(problems)


def _rules_with_hits(project: Project, known_problems: list[str]) -> list[BrokenRule]:
    """Return the rules, from files such as AGENTS.md, that have been broken.

    If the log or the lock is unreadable, return [] so that the lessons can still be listed. The reason is
    printed, unless it is among the `known_problems`, which the caller prints.
    """
    try:
        return rule_hits.broken_rules(project)
    except UserError as error:
        if str(error) not in known_problems:
            output.print_notices([f"The hits of rules are not shown: {error}"])
        return []


def _override_notices(project: Project, papercuts: list[Papercut]) -> list[str]:
    """Return a sentence for each override of these lessons' checks, and for any invalid or unused override.

    The table shows a lesson as "promoted" even if an override in the settings has turned its check off.
    """
    lesson_ids = {lesson_id for papercut in papercuts for lesson_id in (papercut.id, *papercut.merged_ids)}
    notices = [
        f"{project.settings.place_of_override(check_id)} sets {overrides.describe(override)}."
        for check_id, override in project.settings.overrides.items()
        if check_id in lesson_ids
    ]
    return notices + load_checks.override_problems(project) + overrides.unknown_id_notices(project)


def _print(papercuts: list[Papercut], rules: list[BrokenRule], output_format: str) -> None:
    most_hit_first = sorted(papercuts, key=lambda papercut: papercut.hits, reverse=True)
    if output_format == "json":
        listing = {"papercuts": [_as_json(papercut) for papercut in most_hit_first]}
        if rules:
            listing["rules"] = [dataclasses.asdict(rule) for rule in rules]
        output.print_json(listing)
        return
    _print_table(most_hit_first)
    if rules:
        output.say("\n".join(["", *render.as_lines(rules)]))


def _as_json(papercut: Papercut) -> dict[str, object]:
    return {
        "id": papercut.id,
        "text": papercut.text,
        "hits": papercut.hits,
        "state": papercut.state,
        "file": papercut.file,
        "paths": papercut.paths,
        "line": papercut.line,
    }


def _print_table(papercuts: list[Papercut]) -> None:
    id_width = max((len(papercut.id) for papercut in papercuts), default=0)
    for papercut in papercuts:
        summary = shorten(fields.summary(papercut.text), _SUMMARY_WIDTH)
        output.say(f"{papercut.hits:>3}  {papercut.state:<9}  {papercut.id:<{id_width}}  {summary}")
    output.say(f"{count(len(papercuts), 'lesson')}.")
