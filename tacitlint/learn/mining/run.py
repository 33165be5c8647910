"""One run of `mine`: from sessions and other evidence to instincts and candidates.

An instinct is a habit that the agent's sessions show, and a sighting is one session that shows it. A candidate is a
proposed lesson with enough evidence to be offered to the user.
"""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from tacitlint.core import files, locks
from tacitlint.core.errors import UserError
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.learn.candidates.store import Candidates, Offer
from tacitlint.learn.code_changes import history, session_fixes, vetting
from tacitlint.learn.drafting import store as model_rule_store
from tacitlint.learn.failures import miner as failure_miner
from tacitlint.learn.instincts import by_model, detectors, evolve
from tacitlint.learn.instincts import store as instinct_store
from tacitlint.learn.instincts.instinct import FROM_MODEL
from tacitlint.learn.instincts.sighting import Sighting
from tacitlint.learn.mining import feedback_notes
from tacitlint.learn.mining.cursor import Cursor
from tacitlint.learn.mining.tally import Evidence, Miner, Tally
from tacitlint.learn.observing import journal, sessions
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.learn.reviews import miner as review_miner
from tacitlint.learn.reviews import store as comment_store
from tacitlint.learn.reviews.comment import ReviewComment
from tacitlint.memory.note_store import NoteStore
from tacitlint.papercuts.sources import SourceKind
from tacitlint.promote.drafters.wording import drafter as wording


class MiningResult(NamedTuple):
    observation_count: int  # the tool calls that this run has read
    instinct_count: int  # all stored instincts, old and new
    candidates: Offer  # empty if the run may not write
    problems: list[str]


def lock(project: Project) -> AbstractContextManager[object]:
    """Return the lock that guards the project's evidence."""
    return locks.named(f"mining {project.main_root}", timeout=None)


def mine(
    project: Project,
    note_store: NoteStore,
    commits: int = 0,
    comments: Sequence[ReviewComment] = (),
    may_write: bool = True,
) -> MiningResult:
    """Update the project's instincts and candidates. A second run with the same input changes nothing.

    Besides the sessions and the notes, it mines the latest `commits` commits and the given review comments.
    Without `may_write` the evidence is kept, but no candidate is written into the working tree, and the confident
    instincts are written out as rules only if the project has opted in.
    """
    with lock(project):
        tally = Tally(project)
        cursor = Cursor.load(project)
        observation_count, problems = _mine_sessions(project, tally, cursor)
        if commits:
            problems += _mine_history(project, tally, commits)
        # The order matters: a comment or a note may count for the lesson of an earlier miner.
        known_lessons = _distinct_lessons(tally.load(Miner.SESSIONS) + tally.load(Miner.HISTORY))
        _mine_reviews(project, tally, comments, known_lessons)
        known_lessons += [evidence.proposed for evidence in tally.load(Miner.REVIEWS)]
        tally.save(Miner.NOTES, feedback_notes.mine(project, note_store, known_lessons))
        model_rules = model_rule_store.load(project)  # the rules that `mine --draft` has saved
        tally.save(Miner.MODEL, model_rules.evidence())

        offer = Offer(waiting=[], queued_count=0)
        if may_write:
            mined_lessons = model_rules.without_superseded(tally.mined_lessons())
            offer = Candidates(project).offer(vetting.vet(project, mined_lessons))
        instincts = list(instinct_store.load(project).values())
        if may_write or project.opted_in:
            evolve.write(project, instincts)  # the confident ones become rules that the agent loads

        cursor.save(project)  # last, so that a run that fails is repeated in full
    return MiningResult(observation_count, len(instincts), offer, problems)


def _mine_sessions(project: Project, tally: Tally, cursor: Cursor) -> tuple[int, list[str]]:
    """Mine the journal of the agent's calls, save the instincts and the evidence, and move `cursor` past those calls.

    Return the number of calls that were read, and an error message if the model failed.
    """
    # The failures are counted afresh in every run, so they do not depend on `cursor`.
    failures = failure_miner.mine(sessions.read_recent(project).sessions)
    batch, observation_count = _read_batch(project, cursor)
    mined_fixes = session_fixes.mine(project, batch.sessions, earlier=tally.load(Miner.SESSIONS))
    detected = vetting.without_unconfirmed_pairs(project, detectors.detect(batch.sessions))
    sightings = [*failures.sightings, *detected, *mined_fixes.sightings]
    problems = []
    try:
        # One call at a time, so that the sightings of earlier calls are kept if a later call fails.
        for sightings_of_call in _ask_model(project, cursor):
            sightings += sightings_of_call
    except UserError as error:
        problems.append(f"{error} The batch is kept for the next run.")

    instinct_store.record(project, sightings, batch.work_days())
    tally.save(Miner.FAILURES, failures.evidence)
    # A session that is read again adds nothing, since `save` keeps each source once for a lesson.
    tally.save(Miner.SESSIONS, [*mined_fixes.evidence, *_evidence_in_sightings(project, sightings)])
    return observation_count, problems


def _mine_history(project: Project, tally: Tally, commits: int) -> list[str]:
    """Save the evidence in the latest `commits` commits.

    If the history cannot be read, return the error message instead of raising, so that the other miners still run.
    """
    try:
        tally.save(Miner.HISTORY, history.mine(Git(project.root), commits))
    except UserError as error:
        return [f"the history was not mined: {str(error).rstrip('.')}. `git fsck` checks the repository."]
    return []


def _read_batch(project: Project, cursor: Cursor) -> tuple[sessions.Batch, int]:
    """Return the sessions to mine and the number of calls that were read, and move `cursor` past those calls.

    If the journal has not changed since the last run, the batch has no sessions, but the calls are still counted.
    """
    live_size = files.size(journal.live_path(project))
    batch = sessions.read(project, cursor.archive_offsets)  # the recent sessions, and any not yet mined
    observation_count = sum(len(session.steps) for session in batch.sessions)
    if (live_size, batch.archive_offsets) == (cursor.live_size, cursor.archive_offsets):
        # Don't mine the recent sessions again. Without the older sessions, they could show a pattern that the
        # last run rightly rejected.
        batch = batch._replace(sessions=[])
    cursor.live_size, cursor.archive_offsets = live_size, batch.archive_offsets
    return batch, observation_count


def _ask_model(project: Project, cursor: Cursor) -> Iterator[list[Sighting]]:
    """Show the model the sessions that it has not seen, a few per call, and yield the sightings of each call.

    The latest sessions go first, until none is left or today's calls are used up. `cursor` records which sessions
    were shown. Yield nothing if no model is set, and raise UserError if a call fails.
    """
    if by_model.available_model() is None:
        return
    batch = sessions.read(project, cursor.model_offsets)
    unseen = [session for session in batch.sessions if not cursor.has_model_seen(session)]
    known = list(instinct_store.load(project).values())
    while unseen:
        model = by_model.available_model()
        if model is None:
            return
        shown = unseen[-by_model.SESSIONS_PER_CALL :]
        del unseen[-by_model.SESSIONS_PER_CALL :]
        sightings = by_model.ask(model, shown, known)
        cursor.model_sessions |= {session.id: session.end_time for session in shown}
        # The next call should reuse the wording of these instincts. They go first, as the prompt's list is capped.
        known = list(dict.fromkeys([sighting.instinct for sighting in sightings] + known))
        yield sightings
    # Only now that the model has seen every session may the next run skip these parts of the archives.
    cursor.model_offsets = batch.archive_offsets


def _evidence_in_sightings(project: Project, sightings: list[Sighting]) -> Iterator[Evidence]:
    """Yield evidence for each sighting that could become a check.

    A sighting qualifies if its detector gave it a lesson, or if it comes from the model and a check can be
    drafted from the wording of its action.
    """
    model_actions = {
        sighting.instinct.action for sighting in sightings if sighting.instinct.source == FROM_MODEL
    }
    lesson_by_model_action = {
        action: ProposedLesson(text=action)
        for action in model_actions
        if wording.can_be_checked(action, project)
    }
    for sighting in sightings:
        if lesson := sighting.lesson or lesson_by_model_action.get(sighting.instinct.action):
            yield Evidence(lesson, SourceKind.SESSION.source(sighting.session.id), detail=sighting.evidence)


def _distinct_lessons(evidence: Sequence[Evidence]) -> list[ProposedLesson]:
    return list({piece.proposed.text: piece.proposed for piece in evidence}.values())


def _mine_reviews(
    project: Project,
    tally: Tally,
    new_comments: Sequence[ReviewComment],
    known_lessons: Sequence[ProposedLesson],
) -> None:
    """Store the new review comments, and save the evidence in all the stored comments.

    Do nothing if there are no new comments, unless the saved evidence is in an earlier version's format.
    """
    if new_comments:
        comment_store.add(project, new_comments)
    earlier = tally.load(Miner.REVIEWS)
    if new_comments or review_miner.is_outdated(earlier):
        # A new comment may belong with any earlier one, so all are grouped again.
        tally.save(Miner.REVIEWS, review_miner.mine(comment_store.load(project), known_lessons, earlier))
