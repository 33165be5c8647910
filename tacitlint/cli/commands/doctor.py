"""`tacitlint doctor`."""

import sys

import click

from tacitlint.agents.all_agents import AGENTS, DEFAULT_AGENT
from tacitlint.cli import output
from tacitlint.cli.agent_option import all_installers
from tacitlint.cli.notes import open_note_store
from tacitlint.core.project import Project
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.doctor import diagnose
from tacitlint.render import terminal

_STYLE_BY_STATUS = {Status.OK: "good", Status.WARNING: "warning", Status.FAILED: "error"}
_STATUS_WIDTH = max(len(status) for status in Status)


@click.command()
@output.format_option()
def doctor(output_format: str) -> None:
    """Send a probe through every gate, and look for checks that have gone quiet."""
    project = Project.require()
    diagnoses = _diagnose(project)
    if output_format == "json":
        output.print_json({"results": [diagnosis._asdict() for diagnosis in diagnoses]})
    else:
        for diagnosis in diagnoses:
            _print_diagnosis(diagnosis)
    if any(diagnosis.status is Status.FAILED for diagnosis in diagnoses):
        sys.exit(1)


def _diagnose(project: Project) -> list[Diagnosis]:
    """Diagnose the project with each agent that has our hooks, or with the default agent if none has them.

    Add a warning for each other agent that the repository seems to use.
    """
    installers = all_installers()
    names = [name for name, installer in installers.items() if installer.is_installed(project)]
    names = names or [DEFAULT_AGENT]
    diagnoses = diagnose(project, [installers[name] for name in names], open_note_store(project))
    for name, installer in installers.items():
        if name not in names and installer.is_used(project):
            text = f"The repository shows signs of {AGENTS[name].title}, which has no hooks of ours."
            diagnoses.append(Diagnosis(Status.WARNING, text, f"{RUN_INIT} --agent {name}"))
    return diagnoses


def _print_diagnosis(diagnosis: Diagnosis) -> None:
    paint = output.paint()
    label = paint(diagnosis.status.ljust(_STATUS_WIDTH), _STYLE_BY_STATUS[diagnosis.status])
    click.echo(f"{label} {terminal.safe_line(diagnosis.text)}")
    if diagnosis.remedy:
        indent = " " * _STATUS_WIDTH
        output.say(f"{indent} fix it: {diagnosis.remedy}")
