"""`tacitlint check`."""

import os
import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.cli.git_hook import find_project_or_exit
from tacitlint.cli.verdicts import report_and_exit
from tacitlint.core import progress
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import branches, whole_files
from tacitlint.lint import add_waivers, load_checks, overrides
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine
from tacitlint.render.terminal import count

_STDIN = "-"


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@click.option("--staged", is_flag=True, help="Only what is new in the index.")
@click.option("--from-ref", metavar="A", help="Only what is new since the merge base with A.")
@click.option("--to-ref", metavar="B", help="The end of that range.  [default: HEAD]")
@click.option("--branch", metavar="NAME", help="The branch that counts for checks with `branches`.")
@click.option("--fix", is_flag=True, help="Apply the checks' fixes to the files, then check them.")
@click.option("--diff", is_flag=True, help="Print those fixes as a patch, and change nothing.")
@click.option("--waive-existing", metavar="ID", help="Write a waiver above each present finding of a check.")
@click.option("--stdin-filename", metavar="PATH", help="Check stdin as if it were saved to PATH.")
@click.option("--no-cache", is_flag=True, help="Read every file again, and keep no results.")
@click.option("--reminders", is_flag=True, help="Also show where the reminders are triggered.")
@output.format_option("sarif", "github")
def check(
    paths: tuple[str, ...],
    staged: bool,
    from_ref: str | None,
    to_ref: str | None,
    branch: str | None,
    fix: bool,
    diff: bool,
    waive_existing: str | None,
    stdin_filename: str | None,
    no_cache: bool,
    reminders: bool,
    output_format: str,
) -> None:
    """Check whole files, or only what is new."""
    wants_new_findings = staged or from_ref is not None
    _validate_stdin(stdin_filename, paths, needs_saved_files=wants_new_findings or bool(waive_existing))
    _validate_scope(staged, from_ref, to_ref, wants_whole_files=bool(paths or waive_existing))
    if (fix or diff) and (wants_new_findings or waive_existing):
        raise click.UsageError("--fix and --diff work on whole files in the working tree. Give only PATHS.")
    if diff and output_format != "text":
        raise click.UsageError("--diff prints a patch, so it takes no --format.")

    is_commit_hook = staged and "GIT_INDEX_FILE" in os.environ  # git sets it for the hooks of a commit
    # Git runs the hook on every branch, so the hook exits 0 on a branch that does not use tacitlint.
    # Outside a hook, such a branch is an error.
    project = find_project_or_exit() if is_commit_hook else Project.require()
    checks = load_checks.load(project, with_reminders=reminders)
    output.print_notices(overrides.unknown_id_notices(project))
    if staged:
        verdict = _judge_staged(checks, project, branch)
        report_and_exit(verdict, scope="new in the index", output_format=output_format)
    if from_ref is not None:
        verdict = _judge_range(checks, Git(project.root), from_ref, to_ref or "HEAD", branch)
        report_and_exit(verdict, scope=f"new since {from_ref}", output_format=output_format)
    if stdin_filename is not None:
        checks = branches.for_run(checks, project.root, branch)
        name = whole_files.relative_name(project, stdin_filename)
        _check_stdin_and_exit(checks, name, fix=fix, diff=diff, output_format=output_format)

    file_names = whole_files.select(project, paths)
    if waive_existing:  # the id of a check
        checks = checks.named([waive_existing])
        written = add_waivers.waive_existing(Engine(progress=progress.track), checks, project, file_names)
        output.remark(f"Wrote {count(written, 'waiver')}.")
    checks = branches.for_run(checks, project.root, branch)
    _check_files_and_exit(
        checks, project, file_names, fix=fix, diff=diff, uses_cache=not no_cache, output_format=output_format
    )


def _validate_scope(staged: bool, from_ref: str | None, to_ref: str | None, wants_whole_files: bool) -> None:
    """Raise a UsageError unless the arguments name at most one thing to check: files, the index or a range."""
    if [staged, from_ref is not None, wants_whole_files].count(True) > 1:
        raise click.UsageError("Give only one of PATHS, --staged and --from-ref.")
    if to_ref is not None and from_ref is None:
        raise click.UsageError("--to-ref needs --from-ref.")


def _validate_stdin(stdin_filename: str | None, paths: tuple[str, ...], needs_saved_files: bool) -> None:
    """Raise a UsageError if the arguments that ask for stdin are incomplete, or do not go with the others."""
    if stdin_filename is None:
        if _STDIN in paths and not os.path.lexists(_STDIN):  # a file may really be named `-`
            raise click.UsageError("`-` needs --stdin-filename, since the name decides which checks apply.")
        return
    if needs_saved_files:
        raise click.UsageError("--stdin-filename does not go with --staged, --from-ref or --waive-existing.")
    if paths not in ((), (_STDIN,)):
        raise click.UsageError("--stdin-filename checks stdin alone. Give no PATHS, or just `-`.")
    if not os.path.basename(stdin_filename) or os.path.isdir(stdin_filename):
        raise click.UsageError(f"--stdin-filename needs the path of a file, not {stdin_filename!r}.")


def _check_files_and_exit(
    checks: CheckSet,
    project: Project,
    names: list[str],
    fix: bool,
    diff: bool,
    uses_cache: bool,
    output_format: str,
) -> NoReturn:
    """Check saved files. With `fix` they are fixed first, and with `diff` the fixes are only printed."""
    if fix or diff:
        from tacitlint.cli import fixes  # noqa: PLC0415 (a plain scan does not need it)

        fixes.fix_files_and_exit(checks, project, names, diff, uses_cache, output_format)
    report_and_exit(whole_files.judge(checks, project, names, uses_cache), output_format=output_format)


def _check_stdin_and_exit(checks: CheckSet, name: str, fix: bool, diff: bool, output_format: str) -> NoReturn:
    """Check stdin as the file `name`. `fix` prints the fixed text, and `diff` prints the fixes as a patch."""
    if sys.stdin is None:
        raise UserError("--stdin-filename reads stdin, which is closed.")
    data = sys.stdin.buffer.read()
    if fix or diff:
        from tacitlint.cli import fixes  # noqa: PLC0415 (a plain scan does not need it)

        fixes.fix_unsaved_and_exit(checks, name, data, diff, output_format)
    report_and_exit(whole_files.judge_unsaved(checks, name, data), output_format=output_format)


def _judge_staged(checks: CheckSet, project: Project, branch: str | None) -> Verdict:
    from tacitlint.gates import commits  # noqa: PLC0415 (a plain scan does not need it)

    return commits.judge_staged_and_record(checks, project, branch)


def _judge_range(checks: CheckSet, git: Git, from_ref: str, to_ref: str, branch: str | None) -> Verdict:
    """Return the verdict on the commits from `from_ref` to `to_ref`.

    Also print which checks do not run because they are limited to other branches. In CI the branch is taken
    from the job, so the user may not expect that.
    """
    from tacitlint.gates import commits  # noqa: PLC0415 (a plain scan does not need it)

    if checks.depends_on_branch:
        branch = branch or branches.of_range(git, to_ref)
        if left_out := sorted(checks.ids - checks.on_branch(branch).ids):
            output.remark(f"Not run, since the branch that counts is {branch}: {', '.join(left_out)}.")
    return commits.judge_range(checks, git, from_ref, to_ref, branch)
