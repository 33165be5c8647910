"""Running checks."""

import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.core.errors import Problem
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.schema import suggestion
from tacitlint.gates import commits, pre_commit, waive, whole_files
from tacitlint.lint import catalog, examples, loader
from tacitlint.lint.check import CheckSet
from tacitlint.render import as_json, text
from tacitlint.render.terminal import count


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--staged", is_flag=True, help="Only what is new in the index.")
@click.option("--from-ref", metavar="A", help="Only what is new since the merge base with A.")
@click.option("--to-ref", metavar="B", help="The end of that range.  [default: HEAD]")
@click.option("--waive-existing", metavar="ID", help="Write a waiver above each present finding of a check.")
@output.format_option()
def check(
    paths: tuple[str, ...],
    staged: bool,
    from_ref: str | None,
    to_ref: str | None,
    waive_existing: str | None,
    output_format: str,
) -> None:
    """Check whole files, or only what is new."""
    if staged + (from_ref is not None) + bool(paths or waive_existing) > 1:
        raise click.UsageError("Give only one of PATHS, --staged and --from-ref.")
    if to_ref is not None and from_ref is None:
        raise click.UsageError("--to-ref needs --from-ref.")
    project = Project.require()
    checks, git = catalog.load(project), Git(project.root)
    if staged:
        conclude(commits.staged(checks, git), "new in the index", output_format)
    if from_ref is not None:
        conclude(
            commits.in_range(checks, git, from_ref, to_ref or "HEAD"), f"new since {from_ref}", output_format
        )
    names = whole_files.select(project, paths)
    if waive_existing:
        checks = select(checks, (waive_existing,))
        output.remark(f"Wrote {count(waive.waive_existing(checks, project, names), 'waiver')}.")
    conclude(whole_files.judge(checks, project, names), "", output_format)


def select(checks: CheckSet, ids: tuple[str, ...]) -> CheckSet:
    _require_known(ids, [own.id for own in checks.checks], checks.problems)
    return checks.with_checks(own for own in checks.checks if not ids or own.id in ids)


def _require_known(ids: tuple[str, ...], known: list[str], problems: list[str]) -> None:
    for unknown in set(ids) - set(known):
        output.print_problems(problems)
        raise Problem(f"there is no check `{unknown}` to run. {suggestion(unknown, known)}")


def conclude(verdict: Verdict, scope: str, output_format: str = "text") -> NoReturn:
    output.print_problems(verdict.problems)
    if output_format == "json":
        output.print_json(as_json.report(verdict))
    else:
        click.echo(text.report(verdict, scope, output.paint()))
    for skipped in sorted({finding.check for finding in verdict.waived} & commits.skipped_by_variable()):
        output.remark(
            f"Skipped {skipped}. The push will want this trailer:\n{commits.TRAILER}: {skipped} <reason>"
        )
    sys.exit(verdict.exit_code)


@click.command()
@click.argument("ids", nargs=-1)
@output.format_option()
def test(ids: tuple[str, ...], output_format: str) -> None:
    """Run every check against its examples."""
    sources = {
        loader.check_id(file): (file, data) for file, data in catalog.read_files(Project.require()).items()
    }
    _require_known(ids, list(sources), [])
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


@click.group(hidden=True)
def gate() -> None:
    """What the installed hooks call."""


@gate.command("pre-commit", context_settings={"ignore_unknown_options": True})
@click.argument("names", nargs=-1)
def pre_commit_gate(names: tuple[str, ...]) -> None:
    """The hook of the pre-commit framework."""
    project = Project.require()
    conclude(*pre_commit.judge(catalog.load(project), project, names))
