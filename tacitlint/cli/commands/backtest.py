"""`tacitlint backtest`."""

import sys
from typing import Any

import click

from tacitlint.cli import completion, output
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.lint import load_checks
from tacitlint.lint.backtest import Backtest
from tacitlint.lint.backtest import run as run_backtest
from tacitlint.render import text
from tacitlint.render.terminal import count, shorten

_COMMITS_SHOWN = 10
_ID_WIDTH = 9
_SUBJECT_WIDTH = 50


@click.command()
@click.argument("ids", nargs=-1, shell_complete=completion.checks)
@click.option("--commits", type=click.IntRange(1), default=200, show_default=True, help="How many to replay.")
@output.format_option()
def backtest(ids: tuple[str, ...], commits: int, output_format: str) -> None:
    """Show the past commits that each check would have flagged."""
    project = Project.require()
    checks = load_checks.load_all(project)
    if ids:
        checks = checks.named(ids)
    result = run_backtest(checks, Git(project.root), commits)
    output.print_problems(result.problems)
    output.result(output_format, _as_json(result), _lines(result))
    if result.problems:
        sys.exit(2)  # something could not be checked


def _as_json(result: Backtest) -> dict[str, Any]:
    rows = []
    for check_id, flagged in result.flagged.items():
        rows.append({"check": check_id, "blocked": [commit.id for commit, _findings in flagged]})
    return {"commits": result.commit_count, "checks": rows, "problems": result.problems}


def _lines(result: Backtest) -> list[str]:
    """Return each check's total and its newest flagged commits, each with the place of its first finding."""
    all_commits = count(result.commit_count, "commit")
    lines = []
    for check_id, flagged in result.flagged.items():
        lines.append(f"{check_id}: {len(flagged)} of {all_commits}")
        for commit, findings in flagged[:_COMMITS_SHOWN]:
            subject = shorten(commit.subject, _SUBJECT_WIDTH).ljust(_SUBJECT_WIDTH)
            lines.append(f"  {commit.id[:_ID_WIDTH]} {subject} {text.place(findings[0])}")
    lines.append(f"Replayed {count(len(result.flagged), 'check')} over {all_commits}.")
    return lines
