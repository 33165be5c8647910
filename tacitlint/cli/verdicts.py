"""How a command ends on a verdict."""

import sys
from typing import NoReturn

import click

from tacitlint.cli import output
from tacitlint.core import block_log
from tacitlint.core.finding import Verdict
from tacitlint.core.project import Project
from tacitlint.gates import commits
from tacitlint.render import as_json, github, text


def recorded(project: Project, gate: str, verdict: Verdict) -> Verdict:
    block_log.record(project, gate, verdict)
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
