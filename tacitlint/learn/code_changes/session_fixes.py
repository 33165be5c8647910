"""Mine the sessions for small fixes to code. A fix that two sessions made is a lesson, unless it is a rename.

Evidence counts towards a candidate for a papercut. A sighting counts towards an instinct, a habit of the agent.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacitlint.core.project import Project
from tacitlint.learn.code_changes import fixes, renames
from tacitlint.learn.instincts import instinct
from tacitlint.learn.instincts.detectors import CODE_DOMAIN
from tacitlint.learn.instincts.sighting import Sighting
from tacitlint.learn.mining.tally import MIN_SOURCES, Evidence
from tacitlint.learn.observing.sessions import ObservedSession
from tacitlint.learn.proposed_lesson import ProposedLesson
from tacitlint.papercuts.sources import SourceKind


class MinedFixes(NamedTuple):
    evidence: list[Evidence]  # the earlier and the new, without renames
    sightings: list[Sighting]  # of the recurring fixes to lines that the agent itself had written


class _Fix(NamedTuple):
    """A fix that one session made, in one edit or in several."""

    lesson: ProposedLesson
    session: ObservedSession
    path: str  # of the first edit
    edit_count: int
    is_by_agent: bool  # whether the session had written the wrong line too


def mine(project: Project, sessions: Sequence[ObservedSession], earlier: Sequence[Evidence]) -> MinedFixes:
    """Return the evidence and the sightings for the sessions' fixes. `earlier` is the evidence of earlier runs."""
    new_fixes: list[_Fix] = []
    rename_identities: set[str] = set()
    for session in sessions:
        session_fixes = _fixes_in(session)
        new_fixes += session_fixes
        rename_identities |= _renames_among(session_fixes, session)

    evidence = [*earlier, *map(_as_evidence, new_fixes)]
    confirmed = set()  # the identities of the fixes that recur and are not renames
    for lesson in _recurring_fixes(evidence):
        if renames.has_left_the_project(lesson, project):
            rename_identities.add(lesson.identity)
        if lesson.identity not in rename_identities:
            confirmed.add(lesson.identity)

    agent_mistakes = [fix for fix in new_fixes if fix.is_by_agent]
    return MinedFixes(
        evidence=[piece for piece in evidence if piece.proposed.identity not in rename_identities],
        sightings=[_as_sighting(fix) for fix in agent_mistakes if fix.lesson.identity in confirmed],
    )


def _renames_among(session_fixes: list[_Fix], session: ObservedSession) -> set[str]:
    """Return the identities of the fixes that replace a name whose definition the same session replaced."""
    if not session_fixes:
        return set()
    removed_names = renames.removed_definitions(session)
    lessons = [fix.lesson for fix in session_fixes]
    return {lesson.identity for lesson in lessons if renames.replaced_names(lesson) & removed_names}


def _fixes_in(session: ObservedSession) -> list[_Fix]:
    """Return each fix that a session made. A fix that it made in several edits is listed once, with their count."""
    by_identity: dict[str, _Fix] = {}
    for fix in _fixes_of_each_edit(session):
        if first := by_identity.get(fix.lesson.identity):
            is_by_agent = first.is_by_agent or fix.is_by_agent
            by_identity[fix.lesson.identity] = first._replace(
                edit_count=first.edit_count + 1, is_by_agent=is_by_agent
            )
        else:
            by_identity[fix.lesson.identity] = fix
    return list(by_identity.values())


def _fixes_of_each_edit(session: ObservedSession) -> Iterator[_Fix]:
    """Yield the fixes in a session's edits. A fix that one edit makes in several lines is yielded once."""
    # What the session has written so far, which tells whether the agent itself wrote a wrong line.
    written_files: set[str] = set()  # written as a whole
    written_lines: dict[str, set[str]] = defaultdict(set)  # by path
    for step in session.steps:
        if not step.is_edit:
            continue
        by_identity: dict[str, _Fix] = {}
        for old, new in step.changes:
            if lesson := fixes.from_changed_line(step.path, old, new):
                is_by_agent = step.path in written_files or old in written_lines[step.path]
                fix = _Fix(lesson, session, step.path, edit_count=1, is_by_agent=is_by_agent)
                by_identity.setdefault(lesson.identity, fix)
        yield from by_identity.values()
        if step.is_whole_file:
            written_files.add(step.path)
        written_lines[step.path].update(line.strip() for line in step.written.split("\n"))


def _recurring_fixes(evidence: Sequence[Evidence]) -> list[ProposedLesson]:
    """Return the lessons about code, meaning those with a language, that have evidence from enough sessions."""
    lessons = {piece.proposed.identity: piece.proposed for piece in evidence if piece.proposed.language}
    sources = defaultdict(set)
    for piece in evidence:
        sources[piece.proposed.identity].add(piece.source)
    return [lesson for identity, lesson in lessons.items() if len(sources[identity]) >= MIN_SOURCES]


def _as_evidence(fix: _Fix) -> Evidence:
    return Evidence(fix.lesson, SourceKind.SESSION.source(fix.session.id), fix.path, cost=fix.edit_count)


def _as_sighting(fix: _Fix) -> Sighting:
    lesson = fix.lesson
    sighted = instinct.new(f"when about to write `{lesson.subject}`", lesson.text, CODE_DOMAIN)
    return Sighting(sighted, fix.session, evidence=f"wrote `{lesson.bad}`, then `{lesson.good}`")
