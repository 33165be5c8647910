"""Copy tacitlint's skills into the folder of a project where an agent looks for skills."""

import hashlib
import os
from functools import partial
from pathlib import Path

import tacitlint
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install.plan import Plan, Verb

_NAME_PREFIX = "tacitlint-"  # keeps our skills apart from the project's

# The SHA-256 of the skills' texts in earlier releases, so that `uninstall` recognises those as unedited too.
_OUTDATED_DIGESTS = {
    "fa0d314f60174cd34e4c3e8189a479596b82e10e2ee45cf528da4ccb3f6a0bbf",  # promote, in 0.1.0
}


def install(project: Project, folder: str, plan: Plan) -> None:
    """Plan to write the skills that `folder` lacks. An existing skill stays: the user may have edited it."""
    for file, text in _skill_texts(folder).items():
        path = project.path(file)
        if not os.path.exists(path):
            plan.add(
                Verb.WRITE, f"the skill {file}", partial(files.write_text, path, text), file_to_stage=file
            )


def uninstall(project: Project, folder: str, plan: Plan) -> None:
    """Plan to remove our skills from `folder`, except those that the user has edited."""
    for file, text in _skill_texts(folder).items():
        path = project.path(file)
        if _is_unedited(path, text):
            plan.add(Verb.REMOVE, f"the skill {file}", partial(files.remove, path))


def _is_unedited(path: str, current_text: str) -> bool:
    """Return whether a file holds a skill exactly as this release or an earlier one wrote it."""
    data = files.read_bytes(path) or b""
    return data == current_text.encode() or hashlib.sha256(data).hexdigest() in _OUTDATED_DIGESTS


def _skill_texts(folder: str) -> dict[str, str]:
    """Return the text of each skill, by the path that it gets in the project."""
    texts = {}
    for source in sorted(_source_folder().glob("*/SKILL.md")):
        file = f"{folder}/{_NAME_PREFIX}{source.parent.name}/SKILL.md"
        # In the front matter, `name: capture` becomes `name: tacitlint-capture`, like the skill's folder.
        texts[file] = source.read_text(encoding="utf-8").replace("name: ", f"name: {_NAME_PREFIX}", 1)
    return texts


def _source_folder() -> Path:
    """Return the folder of the original skills: inside the package in a wheel, beside it in a checkout."""
    package = Path(tacitlint.__file__).parent
    if (package / "skills").is_dir():
        return package / "skills"
    return package.parent / "skills"
