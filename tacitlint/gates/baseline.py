"""Record the state of a repository at the start of a session or turn, and tell which commits the session made."""

import math
import re
import time

from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Baseline, Session

# Reflog messages. The first regex matches a commit that was created here, as in "commit (amend): Fix it".
# The second matches a commit that a rebase or cherry-pick copied, as in "rebase (pick): Fix it".
_NEW_COMMIT = re.compile(r"commit|revert|.*: Merge made")
_REPLAYED_COMMIT = re.compile(r".*\((?:pick|continue|reword|squash|fixup|edit)\)|cherry-pick")


def start_session(project: Project, session: Session) -> None:
    """Record the baseline, unless the session starts again in the middle of a turn, as after a compaction."""
    baseline = session.baseline_by_root().load().get(project.root)
    if baseline is None or baseline.turn_has_ended:
        start_turn(project, session)


def start_turn(project: Project, session: Session) -> None:
    """Add the present working tree to the baseline, since the user may have changed it between turns.

    It replaces the tree of the previous turn, while the tree from the session's start stays. The present
    branches and stashes are recorded too. If the project has no baseline yet, one is made.
    """
    baselines = session.baseline_by_root().load()
    git = snapshot(project, session)
    baseline = baselines.get(project.root) or Baseline(
        trees=[], other_refs=[], reflog_length=len(git.reflog()), start_time=int(time.time())
    )
    session_start_tree = baseline.trees[:1]  # none in a new baseline
    present_tree = git.write_tree()
    baselines[project.root] = baseline._replace(
        trees=list(dict.fromkeys([*session_start_tree, present_tree])),
        other_refs=git.stashes() + git.tips("refs/heads"),
        turn_has_ended=False,
    )
    session.baseline_by_root().save(baselines)


def end_turn(project: Project, session: Session) -> None:
    baselines = session.baseline_by_root().load()
    if project.root in baselines:
        baselines[project.root] = baselines[project.root]._replace(turn_has_ended=True)
        session.baseline_by_root().save(baselines)


def snapshot(project: Project, session: Session) -> Git:
    """Return a scratch copy of the repository whose index holds the present working tree."""
    scratch = Git(project.root).scratch(session.scratch_git_folder(project.root))
    scratch.stage_working_tree()
    return scratch


def load(project: Project, session: Session, git: Git) -> Baseline:
    """Return the project's baseline.

    If none was recorded, as for a worktree that the session entered later, return one with no trees. Its
    `start_time` is the session's, or infinity if the session has no baseline for any project.
    """
    baselines = session.baseline_by_root().load()
    if project.root in baselines:
        return baselines[project.root]
    start_time = min((baseline.start_time for baseline in baselines.values()), default=math.inf)
    reflog_length = _reflog_length_at(git, start_time)
    return Baseline(trees=[], other_refs=[], reflog_length=reflog_length, start_time=start_time)


def _reflog_length_at(git: Git, start_time: float) -> int:
    """Estimate how many entries the reflog had at `start_time`: those up to the last commit made before then."""
    reflog = git.reflog()  # newest first
    for newer_entries, entry in enumerate(reflog):
        # `entry.time` is the commit's author date, so it dates the entry only if the entry made that commit.
        if _NEW_COMMIT.match(entry.subject) and entry.time < start_time:
            return len(reflog) - newer_entries
    return 0


def session_commits(git: Git, baseline: Baseline) -> dict[str, list[str]]:
    """Return the ids of the commits that the session made, each mapped to its parents."""
    reflog = git.reflog()  # newest first
    added_since_start = max(len(reflog) - baseline.reflog_length, 0)  # git may have pruned the reflog
    commits = {}
    for entry in reflog[:added_since_start]:
        # A copy made by a rebase or cherry-pick keeps its author date, `entry.time`, which tells whether the
        # original was written in this session.
        is_replayed_session_commit = (
            _REPLAYED_COMMIT.match(entry.subject) and entry.time >= baseline.start_time
        )
        if _NEW_COMMIT.match(entry.subject) or is_replayed_session_commit:
            commits[entry.id] = entry.parents
    return commits


def base_commits(git: Git, session_commits: dict[str, list[str]]) -> list[str]:
    """Return the commits that the session built on, or only the empty tree if there are none.

    Walking back from HEAD and any merge heads, they are the first commits that the session did not make.
    """
    foreign = []
    seen = set()
    pending = git.next_parents()  # HEAD and any merge heads
    while pending:
        commit = pending.pop()
        if commit in seen:
            continue
        seen.add(commit)
        if commit in session_commits:
            pending += session_commits[commit]
        else:
            foreign.append(commit)
    return foreign or [git.empty_tree()]
