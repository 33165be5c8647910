"""Copy tacitlint's skills into the folder of a project where an agent looks for skills."""

import hashlib
import os
from functools import partial
from pathlib import Path

import tacitlint
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install.plan import Plan, Verb, remove_file

_NAME_PREFIX = "tacitlint-"  # keeps our skills apart from the project's

# The SHA-256 of the skills' texts in earlier versions, by which we recognise those as unedited.
_OUTDATED_DIGESTS = {
    "fa0d314f60174cd34e4c3e8189a479596b82e10e2ee45cf528da4ccb3f6a0bbf",  # promote, in 0.1.0
    "4cec8fef74fdf638ab91cbafea4a209da52a9ed634f244806c47183d9d00f994",  # capture, in 0.1.0
    "cfb74e873dfe019b81e0ad3cb62d211aab38f4bbbd454939cd6e944f58e2d8dc",  # promote
    "4139e04acf517a5bb2141f336c272d5c46555bada149b59d0e7bf5e322743c01",  # promote
    "671b29c0c302c069690789d4a901534f64bb0ad602943c912c5523df0283d186",  # sync
}


def install(project: Project, folder: str, plan: Plan) -> None:
    """Plan to write the skills that `folder` lacks, and to update those that the user has not edited."""
    for file, text in _skill_texts(folder).items():
        path = project.path(file)
        write = partial(files.write_text, path, text)
        if not os.path.exists(path):
            plan.add(Verb.WRITE, f"the skill {file}", write, file_to_stage=file)
        elif _is_outdated(path):
            plan.add(Verb.UPDATE, f"the skill {file}", write, file_to_stage=file)


def uninstall(project: Project, folder: str, plan: Plan) -> None:
    """Plan to remove our skills from `folder`, except those that the user has edited."""
    for file, text in _skill_texts(folder).items():
        path = project.path(file)
        if _read(path) == text.encode() or _is_outdated(path):
            plan.add(Verb.REMOVE, f"the skill {file}", partial(remove_file, path))


def _is_outdated(path: str) -> bool:
    """Return whether a file holds a skill exactly as an earlier release wrote it."""
    return hashlib.sha256(_read(path)).hexdigest() in _OUTDATED_DIGESTS


def _read(path: str) -> bytes:
    """Return a file's bytes, or b"" if it is missing. CRLF, which git may write at checkout, becomes LF."""
    return (files.read_bytes(path) or b"").replace(b"\r\n", b"\n")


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
