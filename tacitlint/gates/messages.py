"""The message gate: judge the message of a commit that is being made, or those of a range of commits."""

import os
from collections.abc import Collection, Sequence

from tacitlint.core import block_log, commit_message, files
from tacitlint.core.commit_message import Message
from tacitlint.core.errors import UserError
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git, LoggedMessage
from tacitlint.core.project import Project
from tacitlint.gates import branches, skips
from tacitlint.lint.check import CheckSet
from tacitlint.lint.engine import Engine

_MODES_THAT_KEEP_COMMENTS = ("whitespace", "verbatim", "scissors")  # of `commit.cleanup`


def judge_file_and_record(checks: CheckSet, project: Project, path: str) -> Verdict:
    """Judge the file that git gives to its commit-msg hook, and put the verdict in the block log."""
    git = Git(project.root)
    text, *other_readings = _readings(git, _read(path))
    author = os.environ.get("GIT_AUTHOR_NAME", "")  # git sets it for the hooks of a commit
    if commit_message.is_bot(author) or _is_merging(git) or _amends_merge(git):
        return Verdict()  # don't block a bot or a merge, not even because a check is broken
    checks = branches.for_worktree(checks, project.root)
    skipped = skips.ids_from_environment()
    # `--amend` and `-c ORIG_HEAD` reuse these commits' messages, and git does not tell a hook about either.
    may_reuse = ["HEAD", "ORIG_HEAD"]
    verdict = judge_next(checks, git, text, skipped, may_reuse)
    # If it is unclear whether git will drop the comments, the message passes if it passes either way.
    for reading in other_readings:
        if verdict.findings:
            other_verdict = judge_next(checks, git, reading, skipped, may_reuse)
            if not other_verdict.findings:
                verdict = other_verdict
    block_log.record(project, "commit", verdict, {"": text})
    return verdict


def judge_next(
    checks: CheckSet, git: Git, text: str, skipped: Collection[str], may_reuse: Sequence[str]
) -> Verdict:
    """Return the verdict on `text`, the next commit's message as git will store it.

    There are no findings for a merge, or for a message that is copied from a commit in `may_reuse` or from a
    commit that is being replayed.
    """
    verdict = Engine().judge_messages(checks, [Message(text)], {*skipped, *skips.ids_from_message(text)})
    has_findings = verdict.findings or verdict.waived
    if has_findings and (_is_merging(git) or _is_old(git, text, may_reuse)):
        return Verdict(problems=verdict.problems, check_count=verdict.check_count)
    return verdict


def judge_commits(
    checks: CheckSet,
    git: Git,
    tip: str,
    old: Sequence[str],
    replaced: Sequence[str],
    skipped: Collection[str],
) -> Verdict:
    """Return the verdict on the messages of the commits after `old`, up to `tip`.

    Merges, bots' commits and commits merged in from other authors are left out. So is a message that the history
    of `replaced` already has. `replaced` are the commits that a forced push overwrites.
    """
    # A rebase changes a commit's id, but keeps its author date and its message.
    published = {(logged.time, logged.text) for commit in replaced for logged in git.messages(commit, old)}
    messages = [
        Message(logged.text, logged.commit)
        for logged in _without_others_work(git.messages(tip, old))
        if logged.is_by_person and (logged.time, logged.text) not in published
    ]
    return Engine().judge_messages(checks, messages, skipped)


def _without_others_work(log: list[LoggedMessage]) -> list[LoggedMessage]:
    """Return the commits of a range, less those that a merge has brought in from other authors.

    `log` starts with the range's tip. A commit is kept if its author also wrote a commit on the chain of first
    parents from that tip.
    """
    by_id = {logged.commit: logged for logged in log}
    first_parent_authors = set()
    current = log[0] if log else None
    while current:
        first_parent_authors.add(current.author_email)
        current = by_id.get(current.parents[0]) if current.parents else None
    return [logged for logged in log if logged.author_email in first_parent_authors]


def _read(path: str) -> str:
    """Return the text of a message's file. Raise a UserError if the file is missing or is not text."""
    data = files.read_bytes(path)  # with no size limit, since `git commit --verbose` appends the whole diff
    if data is None:
        raise UserError(f"{path} does not exist. Give the file that holds the commit's message.")
    text = data.decode("utf-8", "replace")
    if "\0" in commit_message.above_scissors(text):
        raise UserError(f"{path} has NUL bytes, which git does not allow in a message. Save it as UTF-8.")
    return text


def _readings(git: Git, text: str) -> list[str]:
    """Return the one or two messages that git may store for a message file's text, the likeliest first.

    By default, git drops comment lines only if it has opened an editor. `--cleanup=strip` drops them too, but a
    hook cannot see that option. So with no editor, the text both with and without comments may be returned.
    """
    with_comments = commit_message.above_scissors(text)
    mode = git.config("commit.cleanup")
    if mode in _MODES_THAT_KEEP_COMMENTS:
        return [with_comments]
    without_comments = commit_message.without_comments(text, git.comment_prefix())
    used_editor = os.environ.get("GIT_EDITOR") != ":"  # git sets this value for a hook if it opened none
    if mode == "strip" or used_editor:
        return [without_comments]
    if without_comments in ("", with_comments):
        return [with_comments]
    return [with_comments, without_comments]


def _is_merging(git: Git) -> bool:
    return len(git.next_parents()) > 1


def _amends_merge(git: Git) -> bool:
    """True in a hook of `git commit --amend` on a merge. The only sign is that HEAD's author date is kept."""
    author_date = os.environ.get("GIT_AUTHOR_DATE", "")  # such as "@1700000000 +0100"
    return any(
        len(head.parents) > 1 and author_date.startswith(f"@{head.time} ") for head in git.history(count=1)
    )


def _is_old(git: Git, text: str, may_reuse: Sequence[str]) -> bool:
    """True if a message is that of a commit in `may_reuse`, or of one that is being replayed."""
    if text in map(git.message_of, may_reuse):
        return True
    # Git may add lines to a replayed message, such as "(cherry picked from commit …)".
    return any(f"{text}\n".startswith(f"{git.message_of(commit)}\n") for commit in git.replayed_commits())
