"""Running checks."""

import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.cli.verdicts import conclude, recorded
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, whole_files
from tacitlint.lint import load_checks
from tacitlint.lint.check import CheckSet
from tacitlint.render import text
from tacitlint.render.terminal import count


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--staged", is_flag=True, help="Only what is new in the index.")
@click.option("--from-ref", metavar="A", help="Only what is new since the merge base with A.")
@click.option("--to-ref", metavar="B", help="The end of that range.  [default: HEAD]")
@click.option("--fix", is_flag=True, help="Apply the checks' fixes to the files, then check them.")
@click.option("--diff", is_flag=True, help="Print those fixes as a patch, and change nothing.")
@click.option("--waive-existing", metavar="ID", help="Write a waiver above each present finding of a check.")
@click.option("--no-cache", is_flag=True, help="Read every file again, and keep no results.")
@output.format_option("sarif", "github")
def check(
    paths: tuple[str, ...],
    staged: bool,
    from_ref: str | None,
    to_ref: str | None,
    fix: bool,
    diff: bool,
    waive_existing: str | None,
    no_cache: bool,
    output_format: str,
) -> None:
    """Check whole files, or only what is new."""
    if staged + (from_ref is not None) + bool(paths or waive_existing) > 1:
        raise click.UsageError("Give only one of PATHS, --staged and --from-ref.")
    if (fix or diff) and (staged or from_ref is not None or waive_existing):
        raise click.UsageError("--fix and --diff work on whole files in the working tree. Give only PATHS.")
    if diff and output_format != "text":
        raise click.UsageError("--diff prints a patch, so it takes no --format.")
    if to_ref is not None and from_ref is None:
        raise click.UsageError("--to-ref needs --from-ref.")
    project = Project.require()
    checks, git = load_checks.load(project), Git(project.root)
    if staged:
        conclude(recorded(project, "commit", commits.staged(checks, git)), "new in the index", output_format)
    if from_ref is not None:
        conclude(
            commits.in_range(checks, git, from_ref, to_ref or "HEAD"), f"new since {from_ref}", output_format
        )
    names = whole_files.select(project, paths)
    if waive_existing:
        from tacitlint.lint import add_waivers

        checks = checks.named([waive_existing])
        output.remark(f"Wrote {count(add_waivers.waive_existing(checks, project, names), 'waiver')}.")
    verdict = whole_files.judge(checks, project, names, not no_cache)
    if diff:
        _print_patch(checks, project, verdict)
    if fix:
        _apply_fixes(checks, project, verdict)
        verdict = whole_files.judge(checks, project, names, not no_cache)
        left = [own._replace(edit=(), corrected="") for own in verdict.findings]  # their fixes were refused
        verdict = verdict._replace(findings=left)
    conclude(verdict, "", output_format)


def _apply_fixes(checks: CheckSet, project: Project, verdict: Verdict) -> None:
    from tacitlint.lint.fix import apply

    plan = apply.plan(checks, project, verdict, commits.skipped_by_variable())
    apply.apply(plan, project)
    fixes = count(sum(own.fixes for own in plan.files), "finding")
    output.remark("\n".join([*plan.refusals, f"Fixed {fixes} in {count(len(plan.files), 'file')}."]))


def _print_patch(checks: CheckSet, project: Project, verdict: Verdict) -> NoReturn:
    from tacitlint.lint.fix import apply
    from tacitlint.render import patch

    plan = apply.plan(checks, project, verdict, commits.skipped_by_variable())
    output.print_exactly("".join(patch.of(own.path, own.before, own.after) for own in plan.files))
    output.print_problems(verdict.problems)
    output.remark("\n".join([*plan.refusals, text.summary(verdict, "")]))
    sys.exit(verdict.exit_code)
