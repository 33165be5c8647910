"""Copy tacitlint's skills into the folder of a project where an agent looks for skills."""

import os
from pathlib import Path

import tacitlint
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install.report import Report

_NAME_PREFIX = "tacitlint-"  # keeps our skills apart from the project's


def install(project: Project, folder: str, report: Report) -> None:
    """Write the skills that `folder` lacks. One that is already there may have been edited, so it stays."""
    for file, text in _skill_texts(folder).items():
        if not os.path.exists(project.path(file)):
            files.write_text(project.path(file), text)
            report.add_change(f"Wrote the skill {file}.", file_to_stage=file)


def uninstall(project: Project, folder: str, report: Report) -> None:
    """Remove our skills from `folder`, except those that the user has edited."""
    for file, text in _skill_texts(folder).items():
        if files.read_text(project.path(file)) == text:
            files.remove(project.path(file))
            report.add_change(f"Removed the skill {file}.")


def _skill_texts(folder: str) -> dict[str, str]:
    """Return the text of each skill, by the path that it gets in the project."""
    texts = {}
    for source in sorted(_source_folder().glob("*/SKILL.md")):
        file = f"{folder}/{_NAME_PREFIX}{source.parent.name}/SKILL.md"
        texts[file] = source.read_text(encoding="utf-8").replace("name: ", f"name: {_NAME_PREFIX}", 1)
    return texts


def _source_folder() -> Path:
    """Return the folder of the original skills: inside the package in a wheel, beside it in a checkout."""
    package = Path(tacitlint.__file__).parent
    if (package / "skills").is_dir():
        return package / "skills"
    return package.parent / "skills"
