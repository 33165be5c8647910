"""Trying checks on their examples and on history."""

import sys

import click

from tacitlint.cli import output
from tacitlint.core.errors import Problem
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.lint import backtest, catalog, examples, loader
from tacitlint.lint.check import require_known
from tacitlint.render import text
from tacitlint.render.terminal import count, shorten

_COMMITS_SHOWN = 10


@click.command()
@click.argument("ids", nargs=-1)
@output.format_option()
def test(ids: tuple[str, ...], output_format: str) -> None:
    """Run every check against its examples."""
    sources = {
        loader.check_id(file): (file, data) for file, data in catalog.read_files(Project.require()).items()
    }
    require_known(ids, list(sources))
    failures, problems = {}, []
    for name in ids or sources:
        try:
            failures[name] = examples.failures(loader.load(*sources[name]))
        except Problem as error:
            problems.append(str(error))
    output.print_problems(problems)
    failed = sum(map(bool, failures.values()))
    if output_format == "json":
        results = [{"check": name, "failures": own} for name, own in failures.items()]
        output.print_json({"checks": results, "problems": problems})
    else:
        for name, own in failures.items():
            output.say("\n".join([f"{'FAIL' if own else 'ok  '} {name}", *(f"     {line}" for line in own)]))
        broken = f", {len(problems)} did not load" if problems else ""
        output.say(f"{count(len(failures) - failed, 'check')} proven, {failed} failed{broken}.")
    sys.exit(2 if problems else int(bool(failed)))


@click.command("backtest")
@click.argument("ids", nargs=-1)
@click.option("--commits", type=click.IntRange(1), default=200, show_default=True, help="How many to replay.")
@output.format_option()
def run_backtest(ids: tuple[str, ...], commits: int, output_format: str) -> None:
    """Show the past commits that each check would have flagged."""
    project = Project.require()
    checks = catalog.load(project, even_off=True)
    result = backtest.run(checks.named(ids) if ids else checks, Git(project.root), commits)
    output.print_problems(result.problems)
    if output_format == "json":
        rows = [
            {"check": name, "blocked": [commit.id for commit, _ in own]}
            for name, own in result.flagged.items()
        ]
        output.print_json({"commits": result.commits, "checks": rows, "problems": result.problems})
    else:
        for name, own in result.flagged.items():
            output.say(f"{name}: {len(own)} of {count(result.commits, 'commit')}")
            for commit, findings in own[:_COMMITS_SHOWN]:
                output.say(f"  {commit.id[:9]} {shorten(commit.subject, 50):<50} {text.place(findings[0])}")
        output.say(f"Replayed {count(len(result.flagged), 'check')} over {count(result.commits, 'commit')}.")
    sys.exit(2 if result.problems else 0)
