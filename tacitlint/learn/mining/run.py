"""`mine`: evidence in, instincts and candidates out. Running it twice changes nothing."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tacitlint.core import files, home, jsonl
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.learn import fixes
from tacitlint.learn.candidates import Candidate, Candidates
from tacitlint.learn.fixes import Fix
from tacitlint.learn.instincts import by_model, detectors, evolve, store
from tacitlint.learn.instincts.store import Sighting
from tacitlint.learn.mining import history, remarks
from tacitlint.learn.mining.tally import Evidence, Tally
from tacitlint.learn.observing import sessions
from tacitlint.learn.observing.sessions import Session
from tacitlint.memory.note_store import NoteStore
from tacitlint.promote.drafters.wording import drafter as wording


class Mined(NamedTuple):
    observations: int
    instincts: int
    candidates: list[Candidate]
    problems: list[str]


def mine(
    project: Project,
    note_store: NoteStore,
    commits: int = 0,
    comments: Sequence[Evidence] = (),
    may_write: bool = True,
) -> Mined:
    """`may_write`: whether candidates may go into the working tree."""
    with home.lock(f"mining {project.main_root}", timeout=-1):
        tally, cursor = Tally(project), next(jsonl.read(project.personal("cursor.jsonl")), {})
        batch = sessions.read(project, cursor.get("archives", {}))
        sightings, problems = list(detectors.detect(batch.sessions)), list[str]()
        sightings += _ask_model(project, batch.sessions, cursor, problems)
        store.weigh(project, sightings, batch.days)
        instincts = list(store.load(project).values())
        evolve.write(project, instincts)
        tally.replace(
            "sessions", [*tally.of("sessions"), *_from_sessions(project, batch.sessions, sightings)]
        )
        if commits:
            tally.replace("history", history.mine(Git(project.root), commits))
        _cluster_remarks(project, note_store, tally, comments)
        waiting = Candidates(project).offer(tally.patterns()) if may_write else []
        # Last, and not past a batch that the model has yet to answer.
        cursor |= {} if problems else {"archives": batch.cursor}
        files.write_text(project.personal("cursor.jsonl"), jsonl.line(cursor) + "\n", 0o600)
    return Mined(sum(len(own.steps) for own in batch.sessions), len(instincts), waiting, problems)


def _ask_model(
    project: Project, every: list[Session], cursor: dict[str, Any], problems: list[str]
) -> list[Sighting]:
    fresh = [own for own in every if own.steps[-1].time > cursor.get("model", 0)][
        : by_model.SESSIONS_PER_CALL
    ]
    if not home.settings()["model"] or not fresh or by_model.calls_left() <= 0:
        return []
    try:
        sightings = by_model.ask(fresh, list(store.load(project).values()))
    except UserError as error:
        problems.append(f"{error} The batch is kept for the next run.")
        return []
    cursor["model"] = fresh[-1].steps[-1].time
    return sightings


def _from_sessions(project: Project, every: list[Session], sightings: list[Sighting]) -> list[Evidence]:
    edits = [
        Evidence(fix, f"session {session.id}", step.path)
        for session in every
        for step in session.steps
        for change in step.changes
        if (fix := fixes.in_line(step.path, *change))
    ]
    checkable = {
        action: Fix(action)
        for action in {own.instinct.action for own in sightings if own.instinct.source == "model"}
        if wording.can_be_checked(action, project)
    }
    found = [(own.fix or checkable.get(own.instinct.action), own) for own in sightings]
    return edits + [Evidence(fix, f"session {own.session.id}", own.evidence) for fix, own in found if fix]


def _cluster_remarks(
    project: Project, note_store: NoteStore, tally: Tally, comments: Sequence[Evidence]
) -> None:
    """Comments are kept as they came, since a later one may join any of them."""
    mined = list(
        {own.fix.text: own.fix for miner in ("sessions", "history") for own in tally.of(miner)}.values()
    )
    if comments:
        every = list(dict.fromkeys([*tally.of("comments"), *comments]))
        tally.keep("comments", every)
        tally.replace("reviews", remarks.cluster(project, "comment", every, mined))
    mined += [own.fix for own in tally.of("reviews")]
    tally.replace("notes", remarks.cluster(project, "feedback", remarks.feedback_notes(note_store), mined))
