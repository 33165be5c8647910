"""`tacitlint test`."""

import sys

import click

from tacitlint.cli import completion, output
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_format, examples, load_checks, overrides, unloaded_checks
from tacitlint.lint.check import require_known
from tacitlint.lint.check_paths import ChecksFolder
from tacitlint.render.terminal import count


@click.command()
@click.argument("ids", nargs=-1, shell_complete=completion.checks)
@output.format_option()
def test(ids: tuple[str, ...], output_format: str) -> None:
    """Run every check against its examples."""
    project = Project.find()
    files_by_id = load_checks.read_by_id(project)
    # A repository that only publishes checks need not have run `init`. With no checks, `init` is required.
    if not files_by_id:
        project = Project.require()
    # A check file may go unread, e.g. with a wrong suffix. That could explain an unknown id, hence `remark`.
    unread_file_problems = unloaded_checks.problems(project, ChecksFolder(project))
    require_known(ids, known=list(files_by_id), remark=" ".join(unread_file_problems))
    problems = load_checks.duplicate_id_problems(project) + unread_file_problems

    failures_by_check = {}
    without_examples = []
    for check_id in dict.fromkeys(ids or files_by_id):  # each one once
        file, data = files_by_id[check_id]
        try:
            check = check_format.load(file, data)
        except UserError as error:
            problems.append(str(error))
        else:
            # An override's severity applies here. Its paths do not: the examples fit the check's own paths.
            override = project.settings.overrides.get(check_id, {})
            failures_by_check[check_id] = examples.failures(overrides.with_severity(check, override))
            if check.is_imported_rule and not (check.bad or check.good):  # another tool's rule may have none
                without_examples.append(check_id)
    lines = _result_lines(failures_by_check, without_examples, unloaded_count=len(problems))
    problems += load_checks.override_problems(project)  # these do not count as checks that did not load

    output.print_problems(problems)
    output.print_notices(overrides.unknown_id_notices(project))
    rows = [{"check": check_id, "failures": failures} for check_id, failures in failures_by_check.items()]
    report = {"checks": rows, "without_examples": without_examples, "problems": problems}
    output.result(output_format, report, lines)
    if problems:
        sys.exit(2)  # a check could not be loaded, or an override is invalid
    if any(failures_by_check.values()):
        sys.exit(1)


def _result_lines(
    failures_by_check: dict[str, list[str]], without_examples: list[str], unloaded_count: int
) -> list[str]:
    """Return the result of each check, with any failures below it, and then a line of totals."""
    lines = []
    failed = 0
    for check_id, failures in failures_by_check.items():
        if failures:
            failed += 1
            lines.append(f"FAIL {check_id}")
            lines += [f"     {failure}" for failure in failures]
        elif check_id in without_examples:
            lines.append(f"--   {check_id} has no examples")
        else:
            lines.append(f"ok   {check_id}")
    proven = len(failures_by_check) - failed - len(without_examples)
    summary = f"{count(proven, 'check')} proven, {failed} failed"
    if without_examples:
        summary += f", {len(without_examples)} without examples"
    if unloaded_count:
        summary += f", {unloaded_count} did not load"
    return [*lines, f"{summary}."]
