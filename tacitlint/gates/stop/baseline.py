"""Record what is already wrong in a worktree's uncommitted files, before the session's work.

That record is the baseline. Committed files need none, since git has their text. A baseline keeps no text: only
stamps (a file's size, times and inode), and checksums of files and findings. A call is one use of a tool by the
agent. The session's work is unreviewed until the Stop gate has judged it.
"""

import os
import time
from collections.abc import Collection

from tacitlint.core import files, home, working_tree
from tacitlint.core.finding import Finding
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to
from tacitlint.core.session import Baseline, KnownFinding, Session
from tacitlint.core.stand_ins import is_stand_in
from tacitlint.gates.stop import work
from tacitlint.gates.stop.session_log import SessionLog
from tacitlint.gates.stop.timeline import Timeline
from tacitlint.gates.tamper import configuration, weakening
from tacitlint.lint import kinds, load_checks
from tacitlint.lint.check import STATE, WHOLE_CHANGE, CheckSet
from tacitlint.lint.engine import Engine


def record(project: Project, session: Session) -> None:
    """Save the worktree's present state as its baseline.

    Unreviewed work, which an interrupted turn leaves behind, is kept out of the baseline so that it is still judged.
    """
    checks = load_checks.load(project)
    git = Git(project.root).without_user_programs()
    previous = load(project, session)
    log = SessionLog(session.call_log_path)
    now = time.time_ns()  # taken before the files are listed, so that no change falls in between
    dirty_paths = watched_paths(project, checks, git)
    if _has_unreviewed_work(project, session, log):
        baseline = previous  # keep the time and the commits from before that work
        timeline = Timeline(log.current_calls(), log.path)
        unreviewed_paths = work.find(git, timeline, previous, dirty_paths).changed
    else:
        head = git.resolve_commit("HEAD") or ""
        baseline = previous._replace(time=now, head=head, other_refs=git.local_tips())
        unreviewed_paths = set()

    # An unreviewed file keeps its former stamp, or stays without one, so that it goes on counting as changed.
    stamps = {path: stamp for path, stamp in previous.stamps.items() if path in unreviewed_paths}
    stamps |= {
        path: work.stamp_of(project.root, path) for path in dirty_paths if path not in unreviewed_paths
    }
    # Keep the previous findings of the unreviewed and the unchanged files, and check the other files now.
    kept_paths = unreviewed_paths | _unchanged_paths(git, checks, previous, stamps, baseline.head)
    baseline = _only_about(kept_paths, baseline, checks)
    baseline = _with_findings_of(set(stamps) - kept_paths, baseline, project, session, checks, git)
    session.baseline(project.root).save(baseline._replace(stamps=stamps, check_versions=versions_of(checks)))


def is_known(project: Project, session: Session) -> bool:
    """True if the session knows how a worktree stood before its work.

    Usually that takes a baseline. But if the session has baselines only for other worktrees, a linked worktree is
    assumed to have been made by one of its calls (`git worktree add`), and so to have begun clean.
    """
    if session.baseline(project.root).load():
        return True
    is_linked_worktree = os.path.isfile(os.path.join(project.root, ".git"))
    return is_linked_worktree and bool(session.all_baselines())


def load(project: Project, session: Session) -> Baseline:
    """Return a worktree's baseline.

    If none was saved, as for a worktree that a call has just made, return a baseline with no uncommitted files.
    Its time and commits come from the session's other baselines. Without any of those, its time is 0.
    """
    if baseline := session.baseline(project.root).load():
        return baseline
    others = session.all_baselines()
    return Baseline(
        time=min((other.time for other in others), default=0),
        head="",
        other_refs=[commit for other in others for commit in [other.head, *other.other_refs] if commit],
        stamps={},
        checksums={},
        findings=[],
        unchecked=set(),
        weakened=set(),
        check_versions={},
    )


def watched_paths(project: Project, checks: CheckSet, git: Git) -> list[str]:
    """Return the uncommitted files for which `is_relevant` holds.

    If a check judges whole changes, every deleted file is included, since another file may still refer to it.
    """
    do_deletions_matter = bool(checks.judging(WHOLE_CHANGE).checks)
    return [
        path
        for path in git.dirty_paths()
        if is_relevant(project, checks, path) or (do_deletions_matter and work.is_deleted(project.root, path))
    ]


def is_relevant(project: Project, checks: CheckSet, path: str) -> bool:
    """True if a check covers a file, or if it is itself a check or the settings."""
    return bool(checks.covering(path)) or configuration.is_configuration_file(project, path)


def versions_of(checks: CheckSet) -> dict[str, str]:
    """Return, by id, a checksum of what each check matches."""
    return {check.id: home.checksum(ascii((check.kind, check.spec, check.paths))) for check in checks.checks}


def as_known(finding: Finding) -> KnownFinding:
    """Return a finding as a baseline keeps it."""
    return KnownFinding(
        finding.check, finding.path, finding.line, finding.column, home.checksum(finding.identity)
    )


def _has_unreviewed_work(project: Project, session: Session, log: SessionLog) -> bool:
    """True if the session has worked in this worktree, Stop has not judged that, and the state before is known."""
    has_worked_here = any(
        project.root in call.roots or any(relative_to(project.root, path) for path in call.edited_files)
        for call in log.current_calls()
    )
    return log.has_unreviewed_calls and has_worked_here and is_known(project, session)


def _unchanged_paths(
    git: Git, checks: CheckSet, previous: Baseline, stamps: dict[str, files.Stamp | None], head: str
) -> set[str]:
    """Return the paths of `stamps` for which the findings in `previous` still hold."""
    if previous.check_versions != versions_of(checks):
        return set()  # a check was added, removed or edited
    unchanged = {
        path for path, stamp in stamps.items() if path in previous.stamps and previous.stamps[path] == stamp
    }
    if unchanged and head != previous.head:  # the findings are those that are new since the previous HEAD
        unchanged -= set(git.changed_paths(previous.head or git.empty_tree(), head or git.empty_tree()))
    return unchanged


def _only_about(paths: Collection[str], baseline: Baseline, checks: CheckSet) -> Baseline:
    """Return the baseline without what it records about other files than `paths`, except their stamps.

    A check on a whole change can report a finding in one file for a change in another. Any of `paths` could be
    the cause of such a finding, so all such findings are kept, unless `paths` is empty.
    """
    whole_change_ids = checks.judging(WHOLE_CHANGE).ids if paths else set()
    return baseline._replace(
        findings=[
            known for known in baseline.findings if known.path in paths or known.check in whole_change_ids
        ],
        checksums={path: checksum for path, checksum in baseline.checksums.items() if path in paths},
        unchecked=baseline.unchecked.intersection(paths),
        weakened=baseline.weakened.intersection(paths),
    )


def _with_findings_of(
    paths: set[str], baseline: Baseline, project: Project, session: Session, checks: CheckSet, git: Git
) -> Baseline:
    """Check `paths` against HEAD, and return the baseline with their new findings and their checksums added.

    Also added are the checks and settings among `paths` that are weaker than in HEAD. A file that is over the
    budget for reading, or has no readable text, is marked as unchecked.
    """
    if not paths:
        return baseline
    to_read = working_tree.within_budget(project.root, paths)
    change = working_tree.change_from(git, git.head_or_empty_tree(), to_read, wanted=lambda path: True)
    verdict = Engine().judge(_checks_to_record(checks), [change])
    findings = [as_known(finding) for finding in [*verdict.findings, *verdict.waived]]
    # A stand-in takes the place of a text that cannot be read, such as a binary file's.
    without_text = {file.path for file in change.files if is_stand_in(file.after)}
    checksums = {path: checksum for path in to_read if (checksum := work.checksum_of(project.root, path))}
    return baseline._replace(
        checksums=baseline.checksums | checksums,
        findings=list(dict.fromkeys(baseline.findings + findings)),
        unchecked=baseline.unchecked | (paths - set(to_read)) | without_text,
        weakened=baseline.weakened | weakening.weakened_paths(project, session, change),
    )


def _checks_to_record(checks: CheckSet) -> CheckSet:
    """Return the checks whose findings belong in a baseline.

    Left out are the checks on one file's change, such as a protected path, and those that require another
    file to change with it (`has_partners`). A session that changes such a file is to blame even if the file
    already had uncommitted changes.
    """
    return checks.with_checks(
        check
        for check in checks.judging(STATE, WHOLE_CHANGE).checks
        if check.judges == STATE or not kinds.get(check.kind).has_partners
    )
