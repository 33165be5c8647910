"""The write gate: judge one edit of the agent, before it happens."""

import os
from collections import Counter
from collections.abc import Iterator, Set

from tacitlint.core import block_log, home, redact, renames
from tacitlint.core.change import Change, FileChange
from tacitlint.core.files import read_source_or_stand_in
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.core.session import Session
from tacitlint.gates import branches
from tacitlint.lint import kinds
from tacitlint.lint.check import FILE_CHANGE, Check, CheckSet
from tacitlint.lint.engine import Engine

_MAX_REMEMBERED_FILES = 20
_LARGE_FILE_CHARACTERS = 50_000


def judge(
    checks: CheckSet, project: Project, session: Session, edit: Change, pending_paths: Set[str]
) -> Verdict:
    """Return the verdict on an edit, and log the verdict. Files that git ignores are not checked.

    A file's old text is also saved in the session, so that code which this edit removes does not count as new if
    a later edit puts the code back. `pending_paths` are the files whose earlier edits have passed the hook, but may
    not be on disk yet.
    """
    # Asking git whether it ignores a file takes as long as parsing the file, and most edits pass anyway. So one
    # small file is judged first, and git is asked only if there is something to report.
    asks_git_last = _is_one_small_file(edit)
    checks_to_run: dict[str, Check] = {}
    files = []
    for file in edit.files:
        if file.path.startswith(".git/"):  # not source, though git does not report it as ignored
            continue
        # Old text that no check can match has no finding that could be moved, so it need not be saved.
        may_have_had_findings = bool(file.before and checks.may_match_edit(file.former_path, file.before))
        if file.before and may_have_had_findings:
            _remember_text(project, session, file.former_path, file.before)
        file_checks = _checks_that_may_match(checks, file)
        # Even with no check to run, a file is needed if a finding may have moved from it to another edited file.
        is_needed = file_checks or (may_have_had_findings and len(edit.files) > 1)
        if is_needed and (asks_git_last or not _is_ignored(project, file.path)):
            checks_to_run.update({check.id: check for check in file_checks})
            files.append(file)
    if not checks_to_run:
        return Verdict(problems=checks.problems)

    on_branch = branches.for_worktree(checks.with_checks(checks_to_run.values()), project.root)
    verdict = _judge_files(on_branch, project, session, files, pending_paths)
    has_something_to_say = verdict.findings or verdict.waived or verdict.problems
    if asks_git_last and has_something_to_say and _is_ignored(project, files[0].path):
        return Verdict(problems=checks.problems)
    # The log keeps the blocked text, which it cannot read from the disk, since nothing is written yet.
    block_log.record(project, "write", verdict, unsaved={file.path: file.after or "" for file in files})
    return verdict


def _checks_that_may_match(checks: CheckSet, file: FileChange) -> list[Check]:
    """Return the checks that may match a file's new text, or object to the file being moved or deleted."""
    matching = list(checks.may_match_edit(file.path, file.after or ""))
    if file.leaves_former_path:
        matching += checks.judging(FILE_CHANGE).covering(file.former_path)
    return matching


def _is_one_small_file(edit: Change) -> bool:
    """True if an edit is of one small file, and so may be judged before git is asked whether it ignores the file.

    A large file would be slow to judge. With several files, code that moves out of an ignored file would wrongly
    count as old.
    """
    size = sum(max(len(file.before or ""), len(file.after or "")) for file in edit.files)
    return len(edit.files) == 1 and size < _LARGE_FILE_CHARACTERS


def _is_ignored(project: Project, path: str) -> bool:
    return project.git_dir is not None and Git(project.root).is_ignored(path)


def _remember_text(project: Project, session: Session, path: str, text: str) -> None:
    """Keep the text that a file has before the session's first edit of it. Only the latest few files stay.

    A file of secrets, such as `.env`, is not kept, and credentials in any other are masked.
    """
    stored = session.texts_before_edits(project.root)
    texts = stored.load()
    if path not in texts and not redact.names_secret_file(path):
        texts[path] = redact.mask_credentials(text)
        most_recent = list(texts.items())[-_MAX_REMEMBERED_FILES:]
        stored.save(dict(most_recent))


def _judge_files(
    checks: CheckSet, project: Project, session: Session, files: list[FileChange], pending_paths: Set[str]
) -> Verdict:
    """Return the findings that are new compared with each of three earlier states of the files.

    The states are: before this edit, before the session's earlier edits, and HEAD. The last two matter since an
    agent may move code in two edits. The second edit adds what the first removed, which must not count as new.
    """
    for check in checks.checks:
        kinds.get(check.kind)  # imports the kind's module now, so that each forked worker need not
    verdict = Engine().judge(
        checks, _changes_that_end_in_edit(checks, project, session, files, pending_paths)
    )
    return _without_moved_from_deleted_files(verdict, project, session)


def _changes_that_end_in_edit(
    checks: CheckSet, project: Project, session: Session, files: list[FileChange], pending_paths: Set[str]
) -> Iterator[Change]:
    """Yield up to three changes that all end with the files as this edit leaves them.

    They start before this edit, before the session's earlier edits, and at HEAD. This is a generator since the
    engine needs the later changes only while some finding still seems new.
    """
    edit = Change(files)
    yield edit
    all_edits = _with_earlier_edits(project, session, files, pending_paths)
    if all_edits != edit:
        yield all_edits
    if project.git_dir and (since_head := _with_uncommitted_changes(checks, project, files)):
        yield since_head


def _with_uncommitted_changes(checks: CheckSet, project: Project, files: list[FileChange]) -> Change | None:
    """Return the change from HEAD to the state after this edit.

    Return None if the uncommitted work has nothing that could show a finding of this edit to be old or harmless.
    """
    git = Git(project.root).without_user_programs()
    has_changed_tracked_file = any(map(checks.covering, git.dirty_paths(untracked=False)))
    if not has_changed_tracked_file and not _modifies_untracked_protected_file(checks, git, files):
        return None
    from tacitlint.core import working_tree  # noqa: PLC0415 (slow to import, and most refusals need none of it)

    # If there are too many files to read in a hook, the most recently modified are taken.
    paths = working_tree.within_budget(project.root, filter(checks.covering, git.dirty_paths()))
    head_to_disk = working_tree.change_from(git, git.head_or_empty_tree(), paths, checks.covering)
    uncommitted = {file.path: file for file in head_to_disk.files}
    for file in files:
        # If the file already has an uncommitted change, take the old path and text from that change.
        earlier = uncommitted.pop(file.former_path, file)
        uncommitted[file.path] = file._replace(former_path=earlier.former_path, before=earlier.before)
    # Moves are looked for again, since the edit may add a file in place of one that was deleted earlier.
    return Change(renames.join(list(uncommitted.values())))


def _modifies_untracked_protected_file(checks: CheckSet, git: Git, files: list[FileChange]) -> bool:
    """True if an edit changes a protected file that is itself new, so that a commit would only add it."""
    protections = checks.judging(FILE_CHANGE)
    modified = [file.path for file in files if file.before is not None and file.after is not None]
    return any(protections.covering(path) and not git.is_tracked(path) for path in modified)


def _without_moved_from_deleted_files(verdict: Verdict, project: Project, session: Session) -> Verdict:
    """Return the verdict without the findings whose code was moved here from a file that is now deleted.

    Git cannot show such a move if the code was never committed. The session's baseline can: it lists the
    uncommitted findings that were there before the session's work.
    """
    baseline = session.baseline(project.root).load() if verdict.findings else None
    if baseline is None:
        return verdict
    counts_in_deleted_files = Counter(
        (known.check, known.code_checksum)
        for known in baseline.findings
        if not os.path.lexists(f"{project.root}/{known.path}")
    )
    findings = []
    for finding in verdict.findings:
        key = (finding.check, home.checksum(finding.identity))
        # `identity` is the matched code. A finding about a whole file has none, so it cannot have moved.
        if finding.identity and counts_in_deleted_files[key] > 0:
            counts_in_deleted_files[key] -= 1
        else:
            findings.append(finding)
    return verdict._replace(findings=findings)


def _with_earlier_edits(
    project: Project, session: Session, files: list[FileChange], pending_paths: Set[str]
) -> Change:
    """Return the change from the texts that the session remembers to the state after this edit."""
    earlier_texts = session.texts_before_edits(project.root).load()
    changed = []
    for file in files:
        earlier_text = earlier_texts.pop(file.former_path, file.before)
        changed.append(file._replace(before=earlier_text))
    # What is left are the files that only earlier edits touched.
    for path, earlier_text in earlier_texts.items():
        # A pending edit may remove any of a file's code, so treat the file as deleted.
        present_text = None if path in pending_paths else read_source_or_stand_in(f"{project.root}/{path}")
        changed.append(FileChange(path=path, former_path=path, before=earlier_text, after=present_text))
    return Change(changed)
