"""Wiring the gates."""

import shlex
import sys

import click

from tacitlint.cli.output import format_option, paint, print_json, remark, say
from tacitlint.core.project import Project
from tacitlint.install import doctor, installation
from tacitlint.install.probes import FAILED, OK, WARNING
from tacitlint.render.terminal import safe_line


@click.command()
def init() -> None:
    """Make the folders, and wire Claude Code and the git hooks."""
    report = installation.init(Project.find())
    say("\n".join(report.done) or "Everything was already wired.")
    if report.to_stage:
        say(f"\nTo share this with your team: git add {shlex.join(report.to_stage)}")
    for line in report.to_do:
        remark(line)


@click.command()
def uninstall() -> None:
    """Remove the hooks. Lessons, checks and settings stay."""
    say("\n".join(installation.uninstall(Project.find()).done) or "Nothing was wired.")


@click.command("doctor")
@format_option()
def run_doctor(output_format: str) -> None:
    """Send a probe through every gate, and look for checks that have gone quiet."""
    results = doctor.examine(Project.require())
    if output_format == "json":
        print_json({"results": [result._asdict() for result in results]})
    for result in results if output_format == "text" else ():
        style = {OK: "good", WARNING: "warning", FAILED: "error"}[result.status]
        click.echo(f"{paint()(result.status.ljust(7), style)} {safe_line(result.text)}")
        if result.remedy:
            say(f"        mend it: {result.remedy}")
    sys.exit(int(any(result.status == FAILED for result in results)))
