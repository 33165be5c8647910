"""What the shell offers for an ID."""

import click

from tacitlint.core import files
from tacitlint.core.errors import Problem
from tacitlint.core.project import Project


def checks(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    try:
        project = Project.find()
        names = [entry.name for entry in files.listing(project.root, project.checks, ".toml").values()]
    except Problem:
        return []
    return [name.removesuffix(".toml") for name in names if name.startswith(typed) and name.isprintable()]


def lessons(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from tacitlint.papercuts.store import Store

    try:
        return [own.id for own in Store.of(Project.find()).load() if own.id.startswith(typed)]
    except Problem:
        return []
