"""The instincts of one project, and the global ones."""

import glob
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tacitlint.core import files, front_matter, home
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.learn.fixes import Fix
from tacitlint.learn.instincts import instinct
from tacitlint.learn.instincts.instinct import CEILING, STEP, Instinct
from tacitlint.learn.observing.sessions import Session


class Sighting(NamedTuple):
    """One session's evidence for an instinct. `fix` is set where it can be stated as a check."""

    instinct: Instinct
    session: Session
    evidence: str
    fix: Fix | None = None


def load(project: Project) -> dict[str, Instinct]:
    """By path, the most confident first."""
    paths = [
        path
        for folder in (home.path("instincts"), project.personal("instincts"))
        for path in _listing(folder)
    ]
    return dict(
        sorted(((path, _read(path)) for path in paths), key=lambda own: (-own[1].confidence, own[1].id))
    )


def scope(path: str) -> str:
    return "global" if os.path.dirname(path) == home.path("instincts") else "project"


def _listing(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in glob.glob("*.md", root_dir=folder)]


def _read(path: str) -> Instinct:
    text = files.read_text(path).replace("\r\n", "\n")
    try:
        header = {"id": os.path.basename(path).removesuffix(".md")} | front_matter.read(text)
    except UserError as error:
        raise UserError(f"{path}: {error}.") from error
    return instinct.from_record(header, front_matter.split(text)[1])


def add(project: Project, instincts: Iterable[Instinct]) -> int:
    """Returns how many were new. A known one keeps its own evidence."""
    with home.lock("instincts"):
        known = {own.id for own in load(project).values()}
        fresh = {own.id: own for own in instincts if own.id not in known}
        for own in fresh.values():
            files.write_text(project.personal("instincts", f"{own.id}.md"), own.render(), 0o600)
    return len(fresh)


def weigh(project: Project, sightings: Iterable[Sighting], active_days: Sequence[str]) -> None:
    """Confirm and decay, in the order of time. Doing it twice changes nothing."""
    by_id = defaultdict(list)
    for sighting in sorted(sightings, key=lambda own: own.session.steps[-1].time):
        by_id[sighting.instinct.id].append(sighting)
    with home.lock("instincts"):
        present = load(project)
        known = {own.id for own in present.values()}
        new = {
            project.personal("instincts", f"{name}.md"): own[0].instinct
            for name, own in by_id.items()
            if name not in known
        }
        for path, own in (present | new).items():
            own = own.weighed(
                [(s.session.id, s.session.day, s.evidence) for s in by_id.get(own.id, [])], active_days
            )
            if path in new:
                _create(path, own)
            elif own != present[path]:
                files.write_text(path, own.render(), 0o600)


def _create(path: str, own: Instinct) -> None:
    """If another project has it too, it is global from now on."""
    name = os.path.basename(path)
    others = glob.glob(os.path.join(glob.escape(home.path("projects")), "*", "instincts", name))
    for other in map(_read, others):
        sessions = tuple(dict.fromkeys(other.sessions + own.sessions))
        confidence = min(round(other.confidence + STEP * (len(sessions) - len(other.sessions)), 2), CEILING)
        own = own._replace(sessions=sessions, confidence=max(confidence, own.confidence))
    files.write_bytes(
        home.path("instincts", name) if others else path,
        own.render().encode("utf-8", "replace"),
        0o600,
        durable=False,
    )
    for other_path in others:
        files.remove(other_path)
