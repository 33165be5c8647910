"""The Stop gate: what the agent has changed in its session, by whatever tool.

A finding is the agent's only if it is new against every baseline: the working tree as the session and
the turn found it, each commit that the agent did not make itself, and the branches and stashes that it found.
"""

import os
import re
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from tacitlint.core import diff
from tacitlint.core.change import Change, FileChange
from tacitlint.core.finding import Finding, Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.gates import commits, tamper, weakening
from tacitlint.lint import load_checks
from tacitlint.lint.check import STATE, CheckSet
from tacitlint.lint.engine import Engine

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


def begin(project: Project, session: Session, is_prompt: bool) -> None:
    """A session or a turn starts. What changed before the user's prompt may be the user's doing."""
    baselines = _baselines(session)
    known = baselines.get(project.root)
    if known and not known["stopped"] and not is_prompt:
        return
    git = _snapshot(project, session)
    known = known or {"trees": [], "moves": len(git.reflog()), "time": int(time.time())}
    trees = list(dict.fromkeys([*known["trees"][:1], git.write_tree()]))
    session.store(
        "baselines",
        baselines
        | {
            project.root: known
            | {"trees": trees, "tips": git.stashes() + git.tips("refs/heads"), "stopped": False}
        },
    )


def review(project: Project, session: Session) -> Review:
    baselines, git = _baselines(session), _snapshot(project, session)
    known = baselines.get(project.root) or _unmet(git, baselines)
    own_commits, checks = _own_commits(git, known), load_checks.load(project)
    foreign = _foreign_commits(git, own_commits)
    # Beside a snapshot, the empty tree says nothing more.
    bases = [*known["trees"], *filter(git.commit, foreign)] if known["trees"] else foreign
    changes = [
        diff.between(
            git, base, None, lambda path: checks.covering(path) or tamper.is_rule_file(project, path)
        )
        for base in dict.fromkeys(bases)
    ]
    head = git.commit("HEAD")
    skipped = commits.skipped_by_variable() | (
        commits.skipped_by_trailer(git, head, foreign) if head else set()
    )
    verdict = Engine().judge(checks, changes, skipped)
    fetched = [tip for tip in git.tips("refs/remotes") if tip not in own_commits]
    brought = _brought(verdict.findings, checks.judging(STATE), changes[0], git, known["tips"] + fetched)
    if baselines and not known["trees"]:
        brought |= {
            own for own in verdict.findings if own.source and _is_older(project, own.path, known["time"])
        }
    verdict = verdict._replace(findings=[own for own in verdict.findings if own not in brought])
    if known["trees"]:
        session.store("baselines", baselines | {project.root: known | {"stopped": True}})
    return Review(checks, verdict, weakening.find(project, session, git, changes, foreign))


def _unmet(git: Git, baselines: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A worktree that the session came to later. Only the times of its commits tell which are the agent's."""
    started = min((own["time"] for own in baselines.values()), default=float("inf"))
    log = git.reflog()
    earlier = [
        index for index, move in enumerate(log) if _MADE_HERE.match(move.subject) and move.time < started
    ]
    return {"trees": [], "moves": len(log) - min(earlier, default=len(log)), "time": started, "tips": []}


def _is_older(project: Project, path: str, seconds: float) -> bool:
    return os.path.exists(full := f"{project.root}/{path}") and os.path.getmtime(full) < seconds


def _brought(
    findings: Sequence[Finding], checks: CheckSet, change: Change, git: Git, tips: list[str]
) -> set[Finding]:
    """Those that their file has, word for word and as often, on a branch or in a stash: git needs no commit."""

    def tally(path: str, text: str | None) -> Counter[tuple[str, str]]:
        found = Engine().judge(checks, [Change([FileChange(path, path, None, text)])]).findings
        return Counter((own.check, own.identity) for own in found if own.identity)

    paths, brought = {own.path for own in findings}, set()
    for file in (own for own in change.files if own.path in paths):
        now = tally(file.path, file.after)
        for elsewhere in (tally(file.path, text) for text in git.versions(file.path, tips)):
            covered = {key for key in now if elsewhere[key] >= now[key]}
            brought |= {
                own for own in findings if own.path == file.path and (own.check, own.identity) in covered
            }
    return brought


def _own_commits(git: Git, known: dict[str, Any]) -> dict[str, list[str]]:
    """The commits that the session made, with their parents."""
    log = git.reflog()
    return {
        move.id: move.parents
        for move in log[: max(len(log) - known["moves"], 0)]
        if _MADE_HERE.match(move.subject) or (_REPLAYED.match(move.subject) and move.time >= known["time"])
    }


def _foreign_commits(git: Git, own: dict[str, list[str]]) -> list[str]:
    """Walk back from HEAD through the session's own commits, to those that were there or were brought."""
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
