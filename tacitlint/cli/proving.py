"""Trying checks on their examples and on history."""

import json
import sys

import click

from tacitlint.cli import completion, output
from tacitlint.cli.verdicts import conclude
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import whole_files
from tacitlint.lint import backtest, check_format, examples, load_checks, reference
from tacitlint.lint.check import CheckSet, require_known
from tacitlint.lint.syntax import outline
from tacitlint.render import text
from tacitlint.render.terminal import count, shorten

_COMMITS_SHOWN = 10


@click.command()
@click.argument("ids", nargs=-1, shell_complete=completion.checks)
@output.format_option()
def test(ids: tuple[str, ...], output_format: str) -> None:
    """Run every check against its examples."""
    project = Project.require()
    sources = load_checks.read_by_id(project)
    require_known(ids, list(sources))
    failures, problems = {}, load_checks.clashes(project)
    for name in ids or sources:
        try:
            failures[name] = examples.failures(check_format.load(*sources[name]))
        except UserError as error:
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
@click.argument("ids", nargs=-1, shell_complete=completion.checks)
@click.option("--commits", type=click.IntRange(1), default=200, show_default=True, help="How many to replay.")
@output.format_option()
def run_backtest(ids: tuple[str, ...], commits: int, output_format: str) -> None:
    """Show the past commits that each check would have flagged."""
    project = Project.require()
    checks = load_checks.load(project, even_off=True)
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


@click.command("try")
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--regex", help="A Python regular expression.")
@click.option("--pattern", help="An ast-grep pattern.")
@click.option("--query", help="A tree-sitter query.")
@click.option("--tree", "snippet", metavar="CODE", help="Print the syntax tree of this code instead.")
@click.option("--language", "-l", help="Needed for all but --regex.")
@output.format_option()
def try_once(
    paths: tuple[str, ...],
    regex: str | None,
    pattern: str | None,
    query: str | None,
    snippet: str | None,
    language: str | None,
    output_format: str,
) -> None:
    """Run a one-off regex, pattern or query over the tree."""
    tables = {"grep": {"regex": regex}, "pattern": {"match": pattern}, "query": {"match": query}}
    given = {kind: table | {"language": language} for kind, table in tables.items() if any(table.values())}
    if len(given) + bool(snippet) != 1 or not (language or regex):
        raise click.UsageError("Give --regex, or --language with one of --pattern, --query and --tree.")
    if snippet and language:
        output.say(outline.of(snippet, language))
        return
    project = Project.find()
    table = {"message": "A match.", "severity": "warning", "bad": [""], "good": [""], **given}
    checks = CheckSet([check_format.compile_table("try.toml", table)], load_checks.exempt(project))
    conclude(
        whole_files.judge(checks, project, whole_files.select(project, paths), is_cached=False),
        "",
        output_format,
    )


@click.command()
@click.option("--format", "output_format", type=click.Choice(["json", "text"]), default="json")
def schema(output_format: str) -> None:
    """Print the format of check files, as a JSON Schema or as text."""
    click.echo(
        json.dumps(reference.json_schema(), indent=2) if output_format == "json" else reference.as_text()
    )
