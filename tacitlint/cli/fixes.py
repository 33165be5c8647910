"""What `check --fix` and `check --diff` do. With `is_diff`, the fixes are only printed, as a patch."""

import sys
from contextlib import redirect_stdout
from typing import NoReturn

from tacitlint.cli import output
from tacitlint.cli.verdicts import report_and_exit
from tacitlint.core import files
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import skips, whole_files
from tacitlint.lint.check import CheckSet
from tacitlint.lint.fix import apply
from tacitlint.render import patch, text
from tacitlint.render.terminal import count


def fix_files_and_exit(
    checks: CheckSet, project: Project, names: list[str], is_diff: bool, uses_cache: bool, output_format: str
) -> NoReturn:
    """Fix the files at the paths `names`, and report the findings that are left. `is_diff` only prints a patch."""
    verdict = whole_files.judge(checks, project, names, uses_cache)
    plan = apply.plan(
        checks,
        verdict,
        lambda name: files.read_text(project.path(name)),
        skipped=skips.ids_from_environment(),
    )
    if is_diff:
        _print_patch_and_exit(plan, verdict)
    apply.apply(plan, project)
    _report_fixes(plan)
    verdict_after_fixes = whole_files.judge(checks, project, names, uses_cache)
    report_and_exit(_without_fixes(verdict_after_fixes), output_format=output_format)


def fix_unsaved_and_exit(
    checks: CheckSet, name: str, data: bytes, is_diff: bool, output_format: str
) -> NoReturn:
    """Fix `data`, the unsaved content of the file `name`.

    The fixed text goes to stdout, or with `is_diff` a patch does. The report goes to stderr.
    """
    verdict = whole_files.judge_unsaved(checks, name, data)
    content = data.decode("utf-8", "surrogateescape")  # keeps the bytes that are not UTF-8
    plan = apply.plan(checks, verdict, lambda _name: content, skipped=skips.ids_from_environment())
    if is_diff:
        _print_patch_and_exit(plan, verdict)
    if plan.files:  # empty if nothing was fixed
        content = plan.files[0].after
        verdict = whole_files.judge_unsaved(checks, name, content.encode("utf-8", "surrogateescape"))
    output.print_exactly(content)
    _report_fixes(plan)
    with redirect_stdout(sys.stderr):
        report_and_exit(_without_fixes(verdict), output_format=output_format)


def _print_patch_and_exit(plan: apply.Plan, verdict: Verdict) -> NoReturn:
    """Print the planned fixes as a patch, and exit with the verdict's code.

    Errors, the reasons why any fixes were refused, and a summary go to stderr.
    """
    output.print_exactly(
        "".join(patch.unified_diff(file.path, file.before, file.after) for file in plan.files)
    )
    output.print_problems(verdict.problems)
    for refusal in plan.refusals:
        output.remark(refusal)
    output.remark(text.summary(verdict, scope=""))
    sys.exit(verdict.exit_code)


def _report_fixes(plan: apply.Plan) -> None:
    """Say how many fixes were made, and why any were not."""
    for refusal in plan.refusals:
        output.remark(refusal)
    fixed = sum(file.fixes for file in plan.files)
    output.remark(f"Fixed {count(fixed, 'finding')} in {count(len(plan.files), 'file')}.")


def _without_fixes(verdict: Verdict) -> Verdict:
    """Return the verdict with no fixes attached. A fix that remains after `--fix` was refused, so is not offered."""
    findings = [finding._replace(edit=None, corrected="") for finding in verdict.findings]
    return verdict._replace(findings=findings)
