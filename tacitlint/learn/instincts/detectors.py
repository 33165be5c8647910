"""Instincts by statistics. Each detector stays quiet on ordinary work."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence

from tacitlint.learn import cochange, fixes
from tacitlint.learn.instincts import command_fixes, instinct
from tacitlint.learn.instincts.store import Sighting
from tacitlint.learn.observing.sessions import Session

_RETRY_WITHIN = 4  # steps
_NOT_FOUND = re.compile(r"(?m)(?:: |^)([\w.+-]+): (?:command )?not found$|command not found: ([\w.+-]+)")
_NO_LOGIN = re.compile(
    r"(?i)not (?:logged in|authenticated)|auth login|please log ?in|unable to locate credentials|ENEEDAUTH"
)
_TESTS = re.compile(
    r"\b(?:pytest|unittest|jest|vitest|rspec|tox|(?:npm|pnpm|yarn|bun|go|cargo|dotnet|make|mvn"
    r"|gradlew?)(?: run)? test)\b"
)
_COMMIT = re.compile(r"(?:^|[;&] *)git commit\b")


def corrected_command(session: Session) -> Iterator[Sighting]:
    """A command failed and a variant of it worked, with no edit in between to explain that."""
    for index, failed in enumerate(session.steps):
        following = (
            session.steps[index + 1 : index + 1 + _RETRY_WITHIN]
            if failed.has_failed and failed.command
            else []
        )
        for retry in itertools.takewhile(lambda step: not step.path, following):
            if not retry.has_failed and (
                fix := command_fixes.fix(failed.command, failed.error, retry.command)
            ):
                own = instinct.new(f"when about to run `{fix.old}`", fix.text, "commands")
                yield Sighting(own, session, f"`{fix.bad}` failed, and `{fix.good}` worked", fix)
                break


def missing_tool(session: Session) -> Iterator[Sighting]:
    missing = {}
    for step in session.steps:
        if step.has_failed and (found := _NOT_FOUND.search(step.error)):
            missing[found[1] or found[2]] = step
        elif missing and not step.has_failed:  # it has since been installed
            missing.pop(step.command.partition(" ")[0], None)
    for tool, step in missing.items():
        if tool in re.findall(r"[\w.+-]+", step.command):
            own = instinct.new(
                f"when about to run `{tool}`", f"`{tool}` is not installed here.", "environment"
            )
            yield Sighting(own, session, f"`{tool}` was not found")


def missing_login(session: Session) -> Iterator[Sighting]:
    for step in session.steps:
        tool = step.command.partition(" ")[0]
        if (
            step.has_failed
            and _NO_LOGIN.search(step.error)
            and tool.isalpha()
            and not _TESTS.search(step.command)
        ):
            own = instinct.new(
                f"when about to run `{tool}`", f"`{tool}` needs a login: ask the user first.", "environment"
            )
            yield Sighting(own, session, f"`{tool}` asked for a login")


def rewritten_code(session: Session) -> Iterator[Sighting]:
    """The agent replaced code that it had written itself."""
    created: set[str] = set()
    written: set[tuple[str, str]] = set()
    for step in (own for own in session.steps if own.path):
        for old, new in step.changes:
            if (step.path in created or (step.path, old) in written) and (
                fix := fixes.in_line(step.path, old, new)
            ):
                own = instinct.new(f"when about to write `{fix.old}`", fix.text, "code")
                yield Sighting(own, session, f"wrote `{old}`, then `{new}`", fix)
        created |= {step.path} if step.is_whole else set()
        written |= {(step.path, line.strip()) for line in step.written.split("\n")}


def tests_before_commit(session: Session) -> Iterator[Sighting]:
    """Every commit of the session came after tests that passed since the last edit."""
    commits, state = [], "unchanged"
    for step in (own for own in session.steps if not own.has_failed):
        commit = _COMMIT.search(step.command)
        if step.path:
            state = "edited"
        elif state == "edited" and _TESTS.search(step.command[: commit.start() if commit else None]):
            state = "tested"
        if commit and state != "unchanged":
            commits.append(state == "tested")
            state = "unchanged"
    if commits and all(commits):
        own = instinct.new("when about to commit", "Run the tests before a commit.", "workflow")
        yield Sighting(own, session, f"commits after passing tests: {len(commits)}")


def edited_together(sessions: Sequence[Session]) -> Iterator[Sighting]:
    """Any session edits some files together, so only several sessions can tell."""
    edited = [
        {step.path for step in own.steps if step.path and not os.path.isabs(step.path)} for own in sessions
    ]
    for (one, other), indexes in cochange.find(edited, at_least=3, share=0.8).items():
        fix = cochange.as_fix(one, other)
        own = instinct.new(f"when editing `{one}` or `{other}`", fix.text, "files")
        yield from (Sighting(own, sessions[index], "both were edited", fix) for index in indexes)


def detect(sessions: Sequence[Session]) -> Iterator[Sighting]:
    for detector in (corrected_command, missing_tool, missing_login, rewritten_code, tests_before_commit):
        for session in sessions:
            yield from detector(session)
    yield from edited_together(sessions)
