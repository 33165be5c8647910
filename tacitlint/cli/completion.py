"""What the shell offers for an ID."""

import click

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import load_checks


def checks(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    try:
        project = Project.find()
        names = load_checks.files_by_id(project)
    except UserError:
        return []
    return [name for name in names if name.startswith(typed) and name.isprintable()]


def lessons(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from tacitlint.papercuts.store import Store

    try:
        return [own.id for own in Store.of(Project.find()).load() if own.id.startswith(typed)]
    except UserError:
        return []
