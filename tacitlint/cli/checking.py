"""Running checks."""

import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.core import blocks
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, pre_commit, push, waive, whole_files
from tacitlint.lint import catalog
from tacitlint.render import as_json, github, text
from tacitlint.render.terminal import count


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--staged", is_flag=True, help="Only what is new in the index.")
@click.option("--from-ref", metavar="A", help="Only what is new since the merge base with A.")
@click.option("--to-ref", metavar="B", help="The end of that range.  [default: HEAD]")
@click.option("--waive-existing", metavar="ID", help="Write a waiver above each present finding of a check.")
@output.format_option("sarif", "github")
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
        conclude(_recorded(project, "commit", commits.staged(checks, git)), "new in the index", output_format)
    if from_ref is not None:
        conclude(
            commits.in_range(checks, git, from_ref, to_ref or "HEAD"), f"new since {from_ref}", output_format
        )
    names = whole_files.select(project, paths)
    if waive_existing:
        checks = checks.named([waive_existing])
        output.remark(f"Wrote {count(waive.waive_existing(checks, project, names), 'waiver')}.")
    conclude(whole_files.judge(checks, project, names), "", output_format)


def _recorded(project: Project, gate: str, verdict: Verdict) -> Verdict:
    blocks.record(project, gate, verdict)
    return verdict


def conclude(verdict: Verdict, scope: str, output_format: str = "text") -> NoReturn:
    output.print_problems(verdict.problems)
    if output_format == "json":
        output.print_json(as_json.report(verdict))
    elif output_format == "sarif":
        from tacitlint.render import sarif

        output.print_json(sarif.report(verdict))
    elif output_format == "github":
        click.echo(github.report(verdict, scope))
    else:
        click.echo(text.report(verdict, scope, output.paint()))
    for skipped in sorted({finding.check for finding in verdict.waived} & commits.skipped_by_variable()):
        output.remark(
            f"Skipped {skipped}. The push will want this trailer:\n{commits.TRAILER}: {skipped} <reason>"
        )
    sys.exit(verdict.exit_code)


@click.group(hidden=True)
def gate() -> None:
    """What the installed hooks call."""


@gate.command("pre-commit", context_settings={"ignore_unknown_options": True})
@click.argument("names", nargs=-1)
def pre_commit_gate(names: tuple[str, ...]) -> None:
    """The hook of the pre-commit framework."""
    project = Project.require()
    verdict, scope = pre_commit.judge(catalog.load(project), project, names)
    conclude(_recorded(project, "commit", verdict) if scope else verdict, scope)


@gate.command("pre-push")
def pre_push_gate() -> None:
    """Git's pre-push hook: the refs are on stdin."""
    _conclude_push(push.from_git_hook(sys.stdin.read()))


@gate.command("pre-commit-push")
def pre_commit_push_gate() -> None:
    """The push hook of the pre-commit framework."""
    _conclude_push(push.from_pre_commit())


def _conclude_push(updates: list[push.Update]) -> None:
    project = Project.require()
    verdict = push.judge(catalog.load(project), Git(project.root), updates)
    conclude(_recorded(project, "push", verdict), "new in the push")
