"""Refuse plans that would give two checks one id, or write anywhere but in the checks folder."""

import os
from collections.abc import Sequence

from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.lint import check_paths
from tacitlint.packs.plan import Plan, Step


def require_none(project: Project, plans: Sequence[Plan]) -> None:
    """Raise a UserError unless the plans can all be carried out together."""
    steps = [step for plan in plans for step in plan.steps]
    _require_unique_ids(project, steps)
    for step in steps:
        for copy in filter(None, (step.to_write, step.to_discard)):
            _require_no_link(project, copy.file)


def _require_unique_ids(project: Project, steps: list[Step]) -> None:
    """Raise a UserError if a check to be written has the id of a check that stays, or of another new check."""
    discarded = {step.to_discard.file for step in steps if step.to_discard}
    # Ids are compared without case, since an id is a file name, and macOS and Windows ignore case in those.
    file_by_id = {
        check_paths.id_of(file).casefold(): file
        for file in check_paths.listing(project)
        if file not in discarded
    }
    for step in steps:
        if step.to_write is None:
            continue
        if other_file := file_by_id.get(step.id.casefold()):
            raise UserError(
                f"the id `{step.id}` is taken by {other_file}, and ids are unique. Rename or remove one of the two."
            )
        file_by_id[step.id.casefold()] = step.to_write.file


def _require_no_link(project: Project, file: str) -> None:
    """Raise a UserError if `file` is a symlink, or any folder between it and the checks folder is.

    Writing through the symlink would change some other file.
    """
    path = file
    while path != project.checks_folder:
        if os.path.islink(project.path(path)):
            raise UserError(f"{path} is a link, and no check is copied through one. Remove or rename it.")
        path, _, _name = path.rpartition("/")
