"""The instinct files in tacitlint's data folder: those of one project, and the global ones."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tacitlint.core import files, front_matter, home, locks
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.settings import require_known_version
from tacitlint.learn.instincts import confidence
from tacitlint.learn.instincts.instinct import Instinct, most_confident_first, parse, render
from tacitlint.learn.instincts.sighting import Sighting

_FOLDER = "instincts"
_LOCK = "instincts"  # one for all projects, since they share the global instincts


class Contents(NamedTuple):
    instincts: dict[str, Instinct]  # keyed by file path, the most confident first
    problems: list[str]  # one for each file that could not be read, or has a newer format


def read(project: Project) -> Contents:
    """Return the global and the project's instincts that can be read, and why the others cannot."""
    instincts = {}
    problems = []
    for folder in (home.path(_FOLDER), project.personal_path(_FOLDER)):
        for name in glob.glob("*.md", root_dir=folder):
            path = os.path.join(folder, name)
            try:
                instincts[path] = _read(path)
            except UserError as error:
                problems.append(str(error))
    paths = sorted(instincts, key=lambda path: most_confident_first(instincts[path]))
    return Contents({path: instincts[path] for path in paths}, problems)


def load(project: Project) -> dict[str, Instinct]:
    """Return the global and the project's instincts by file path, the most confident first.

    Raise UserError if any file cannot be read, since a caller could mistake that file's instinct for a new one
    and overwrite the file.
    """
    instincts, problems = read(project)
    if problems:
        raise UserError("\n".join(problems))
    return instincts


def scope(path: str) -> str:
    """Return "global" or "project" for the path of an instinct's file."""
    return "global" if os.path.dirname(path) == home.path(_FOLDER) else "project"


def add(project: Project, instincts: Iterable[Instinct]) -> int:
    """Store the instincts whose id is not yet known, and return how many were stored."""
    with locks.named(_LOCK):
        known_ids = {instinct.id for instinct in load(project).values()}
        new_instincts = {instinct.id: instinct for instinct in instincts if instinct.id not in known_ids}
        for instinct in new_instincts.values():
            _write(project.personal_path(_FOLDER, f"{instinct.id}.md"), instinct)
    return len(new_instincts)


def record(project: Project, sightings: Iterable[Sighting], work_days: Sequence[str]) -> None:
    """Update the confidence of every stored instinct, and create those that were sighted for the first time.

    `work_days` are the days on which the agent worked. An instinct decays on the days when it is not sighted.
    """
    sightings_by_id = defaultdict(list)
    for sighting in sorted(sightings, key=lambda sighting: sighting.session.end_time):
        sightings_by_id[sighting.instinct.id].append(sighting)

    with locks.named(_LOCK):
        stored = load(project)
        for path, instinct in stored.items():
            updated = confidence.update(instinct, sightings_by_id.get(instinct.id, []), work_days)
            if updated != instinct:
                _write(path, updated)

        known_ids = {instinct.id for instinct in stored.values()}
        for instinct_id, its_sightings in sightings_by_id.items():
            if instinct_id not in known_ids:
                new_instinct = its_sightings[0].instinct
                _create(project, confidence.update(new_instinct, its_sightings, work_days))


def _create(project: Project, instinct: Instinct) -> None:
    """Store a newly sighted instinct. If other projects have it too, all copies merge into one global file."""
    file_name = f"{instinct.id}.md"
    projects_folder = home.path("projects")  # holds the `personal_path` of every project
    copies = glob.glob(os.path.join(glob.escape(projects_folder), "*", _FOLDER, file_name))
    for copy in copies:
        instinct = confidence.merge(instinct, _read(copy))
    path = home.path(_FOLDER, file_name) if copies else project.personal_path(_FOLDER, file_name)
    # A first run may create hundreds of files, so this does not wait for the disk.
    files.write_bytes(path, render(instinct).encode("utf-8", "replace"), files.PRIVATE, durable=False)
    for copy in copies:
        files.remove(copy)


def _read(path: str) -> Instinct:
    """Return a file's instinct. Raise UserError if it is not UTF-8, has a broken header or has a newer format."""
    text = files.decode(files.read_bytes(path) or b"", path).replace("\r\n", "\n")
    try:
        header = front_matter.read(text)
    except UserError as error:
        raise UserError(f"{path}: {error}.") from error
    require_known_version(header.get("version"), path)
    header.setdefault("id", os.path.basename(path).removesuffix(".md"))
    _, body = front_matter.split(text)
    return parse(header, body)


def _write(path: str, instinct: Instinct) -> None:
    files.write_text(path, render(instinct), files.PRIVATE)
