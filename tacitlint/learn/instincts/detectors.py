"""Find instincts in sessions by fixed rules, without a model. No detector may fire on ordinary work."""

import os
import re
from collections.abc import Iterator, Sequence

from tacitlint.learn.code_changes import cochange
from tacitlint.learn.instincts import instinct
from tacitlint.learn.instincts.sighting import Sighting
from tacitlint.learn.observing.sessions import ObservedSession

CODE_DOMAIN = "code"
FILES_DOMAIN = "files"

_TEST_RUN = re.compile(
    r"\b(?:pytest|unittest|jest|vitest|rspec|tox"
    r"|(?:npm|pnpm|yarn|bun|go|cargo|dotnet|make|mvn|gradlew?)(?: run)? test)\b"
)
_GIT_COMMIT = re.compile(r"(?:^|[;&] *)git commit\b")


def detect(sessions: Sequence[ObservedSession]) -> Iterator[Sighting]:
    """Yield what all the detectors find in the sessions."""
    for session in sessions:
        yield from _tests_before_commit(session)
    yield from _files_edited_together(sessions)


def _tests_before_commit(session: ObservedSession) -> Iterator[Sighting]:
    """Yield a sighting if the session committed edits, and tests passed between the last edit and each commit."""
    tested_commits = 0
    has_uncommitted_edits = False
    is_tested = False  # tests have passed since the last edit
    for step in session.steps:
        if step.has_failed:
            continue
        # One command may both test and commit, as `pytest && git commit` does.
        commit = _GIT_COMMIT.search(step.command)
        before_commit = step.command[: commit.start()] if commit else step.command
        if step.is_edit:
            has_uncommitted_edits, is_tested = True, False
        elif _TEST_RUN.search(before_commit):  # a "pytest" in the commit's message does not count
            is_tested = True
        if commit and has_uncommitted_edits:
            if not is_tested:
                return  # one untested commit shows that the session has no such habit
            tested_commits += 1
            has_uncommitted_edits = False

    if tested_commits:
        action = "Run the tests before a commit."
        sighted = instinct.new("when about to commit", action, domain="workflow")
        yield Sighting(sighted, session, evidence=f"commits after passing tests: {tested_commits}")


def _files_edited_together(sessions: Sequence[ObservedSession]) -> Iterator[Sighting]:
    """Yield a sighting for each pair of files that are usually edited together, in each session that edited both.

    The pair must be in at least 3 sessions, and in at least 80% of the sessions that edit each of its files.
    """
    edited_files = [_edited_project_files(session) for session in sessions]
    for pair, session_indexes in cochange.find_pairs(edited_files, min_times=3, min_share=0.8).items():
        lesson = pair.as_lesson()
        trigger = f"when editing `{pair.first}` or `{pair.second}`"
        sighted = instinct.new(trigger, action=lesson.text, domain=FILES_DOMAIN)
        for index in session_indexes:
            yield Sighting(sighted, sessions[index], evidence="both were edited", lesson=lesson)


def _edited_project_files(session: ObservedSession) -> set[str]:
    """Return the paths that a session edited, leaving out the absolute ones, which lie outside the project."""
    return {step.path for step in session.steps if step.is_edit and not os.path.isabs(step.path)}
