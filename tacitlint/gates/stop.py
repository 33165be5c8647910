"""The Stop gate: what the agent has changed in its session, by whatever tool.

A finding is the agent's only if it is new against every baseline: the working tree as the session and
the turn found it, and each commit that the agent did not make itself.
"""

import os
import re
import time
from collections import Counter
from typing import Any, NamedTuple

from tacitlint.core import diff
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import commits, guard
from tacitlint.gates.session import Session
from tacitlint.lint import catalog, engine
from tacitlint.lint.check import CheckSet

_MADE_HERE = re.compile(r"commit|revert|.*: Merge made")
_REPLAYED = re.compile(r".*\((?:pick|continue|reword|squash|fixup|edit)\)|cherry-pick")


class Review(NamedTuple):
    checks: CheckSet
    verdict: Verdict
    weakened: list[str]  # checks and settings changed without the user's word


def roots(session: Session) -> list[str]:
    return [root for root in _baselines(session) if os.path.isdir(root)]


def _baselines(session: Session) -> dict[str, dict[str, Any]]:
    return session.load("baselines") or {}


def _snapshot(project: Project, session: Session) -> Git:
    scratch = Git(project.root).scratch(session.path(f"git {project.root}"))
    scratch.stage_working_tree()
    return scratch


def begin(project: Project, session: Session) -> None:
    """A session or a turn starts. What changed since the last Stop is the user's doing."""
    baselines = _baselines(session)
    known = baselines.get(project.root)
    if known and not known["stopped"]:
        return
    git = _snapshot(project, session)
    known = known or {"trees": [], "moves": len(git.reflog()), "time": int(time.time())}
    trees = list(dict.fromkeys([*known["trees"][:1], git.write_tree()]))
    session.store("baselines", baselines | {project.root: known | {"trees": trees, "stopped": False}})


def review(project: Project, session: Session) -> Review:
    baselines, git = _baselines(session), _snapshot(project, session)
    known = baselines.get(project.root)
    foreign = _foreign_commits(git, known) if known else git.next_parents()
    checks = catalog.load(project)
    bases = (
        [*known["trees"], *filter(git.commit, foreign)] if known else foreign
    )  # the empty tree says nothing more
    changes = [
        diff.between(git, base, None, lambda path: checks.covering(path) or guard.is_rule_file(project, path))
        for base in dict.fromkeys(bases)
    ]
    head = git.commit("HEAD")
    skipped = commits.skipped_by_variable() | (
        commits.skipped_by_trailer(git, head, foreign) if head else set()
    )
    verdict = engine.judge(checks, changes, skipped)
    if known:
        session.store("baselines", baselines | {project.root: known | {"stopped": True}})
    return Review(checks, verdict, guard.weakened(project, session, git, changes, foreign))


def _foreign_commits(git: Git, known: dict[str, Any]) -> list[str]:
    """Walk back from HEAD through the session's own commits, to those that were there or were brought."""
    log = git.reflog()
    own = {
        move.id: move.parents
        for move in log[: max(len(log) - known["moves"], 0)]
        if _MADE_HERE.match(move.subject) or (_REPLAYED.match(move.subject) and move.time >= known["time"])
    }
    waiting, seen = git.next_parents(), set()
    foreign = []
    while waiting:
        commit = waiting.pop()
        if commit not in seen:
            seen.add(commit)
            waiting += own.get(commit, [])
            foreign += [commit] * (commit not in own)
    return foreign or [git.empty_tree()]


def not_yet_told(session: Session, findings: list[Finding]) -> list[Finding]:
    """Each finding is raised once a session, wherever in its file it has since moved."""
    seen: Counter[tuple[str, ...]] = Counter()
    fresh = []
    for finding in findings:
        key = (finding.check, finding.path, finding.identity)
        seen[key] += 1
        if session.once(f"told {key} {seen[key]}"):
            fresh.append(finding)
    return fresh
