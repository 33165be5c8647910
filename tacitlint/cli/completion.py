"""Shell completion of ids. Where the project cannot be read, nothing is offered."""

import click

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_paths


def checks(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Return the ids of the checks that start with `typed`."""
    try:
        ids = check_paths.files_by_id(Project.find())
    except UserError:
        return []
    # An id is a file's name, which could hold control characters.
    return [check_id for check_id in ids if check_id.startswith(typed) and check_id.isprintable()]


def lessons(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Return the ids of the papercuts that start with `typed`."""
    # Imported here because it loads a markdown parser, which the commands about checks do not need.
    from tacitlint.papercuts.store import Store  # noqa: PLC0415

    try:
        papercuts = Store.of(Project.find()).load()
    except UserError:
        return []
    return [papercut.id for papercut in papercuts if papercut.id.startswith(typed)]
