"""Where a check is stored: `<checks folder>/**/<id>.toml`."""

import os
import re

from tacitlint.core import files
from tacitlint.core.project import Project

SUFFIX = ".toml"


def is_valid_id(check_id: str) -> bool:
    return re.fullmatch(r"\w[\w.-]*", check_id) is not None


def id_of(file: str) -> str:
    """Return the id of the check in a file, which is the file's name without the suffix."""
    return file.rpartition("/")[2].removesuffix(SUFFIX)


def default_file(project: Project, check_id: str) -> str:
    """Return where a new check is written, as a path from the project's root."""
    return f"{project.checks_folder}/{check_id}{SUFFIX}"


def file_of(project: Project, check_id: str) -> str:
    """Return the path of a check's existing file, or its `default_file` if there is none."""
    return files_by_id(project).get(check_id, default_file(project, check_id))


def is_check_file(project: Project, path: str) -> bool:
    """True if a path from the project's root is that of a check, whether or not the file exists."""
    return path.startswith(f"{project.checks_folder}/") and path.endswith(SUFFIX)


def listing(project: Project) -> dict[str, os.DirEntry[str]]:
    """Return the check files, subfolders included, by their path from the project's root."""
    return files.listing(project.root, project.checks_folder, SUFFIX, recursive=True)


def files_by_id(project: Project) -> dict[str, str]:
    """Return each check's file. Of two files with one id, the first counts."""
    by_id: dict[str, str] = {}
    for file in listing(project):
        by_id.setdefault(id_of(file), file)
    return by_id
