"""Judge the message of the agent's `git commit`, which is often known even when the commit's files are not.

`earlier` are the commands of the shell line that come before the `git commit`. `UNKNOWN` marks text that is
known only when the line runs, such as the value of `$NAME`.
"""

import os
from collections.abc import Collection
from itertools import takewhile

from tacitlint.core import block_log, commit_message
from tacitlint.core.finding import Verdict
from tacitlint.core.git import Git
from tacitlint.core.project import Project
from tacitlint.gates import line_branches, messages
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.simulation import git_options, harmless
from tacitlint.gates.simulation.commit_message import STANDARD_INPUT, given_text, given_trailers
from tacitlint.gates.simulation.git_options import GitCall
from tacitlint.lint.check import CheckSet
from tacitlint.lint.shell.shell import UNKNOWN, Command

_PREPARING_HOOK = "prepare-commit-msg"


def judge(
    checks: CheckSet, project: Project, command: Command, line: CommandLine, skipped: Collection[str]
) -> Verdict:
    """Judge the message of a `git commit` with `checks`, and log and return the verdict.

    The verdict has no findings and is not logged if there are no checks, if the message is not newly written,
    or if the final message cannot be known yet. For the last case, see `left_to_git`.
    """
    call = git_options.parse(command.arguments)
    if checks.depends_on_branch:
        checks = checks.on_branch(line_branches.checked_out_at(command, line))
    git = Git(project.root)
    earlier = list(takewhile(lambda other: other != command, line.commands))
    if not checks.checks or not _writes_message(call, git, earlier):
        return Verdict()
    text = _message_text(call, command, line, git, earlier)
    if UNKNOWN in text:
        return left_to_git(checks, "its text is known only when the command runs")
    may_reuse = ["HEAD"] if call.has("amend") else []  # an amend may keep HEAD's message, which is not new
    verdict = messages.judge_next(checks, git, text, skipped, may_reuse)
    if verdict.findings and _has_preparing_hook(git):
        return left_to_git(checks, f"the {_PREPARING_HOOK} hook may change it")
    # Don't log waived findings: the user may yet refuse the command. If it runs, the git hook logs them.
    text_by_path = {"": text}  # a finding in a message has the path ""
    block_log.record(project, "commit", verdict._replace(waived=[]), text_by_path)
    return verdict


def left_to_git(checks: CheckSet, reason: str) -> Verdict:
    """Return a verdict whose one problem says why the message was not judged.

    The verdict is empty if all of `checks` are reminders, which could not have blocked the commit anyway.
    """
    if all(check.severity.reminds for check in checks.checks):
        return Verdict()
    return Verdict(problems=[f"the commit's message is left to the git hooks, since {reason}."])


def _writes_message(call: GitCall, git: Git, earlier: list[Command]) -> bool:
    """Return True if a `git commit` gets a newly written message.

    That is not so if git generates the message or takes it from another commit, or if the commit may be a merge.
    """
    if call.has("fixup", "squash", "reuse-message", "reedit-message"):
        return False
    for command in earlier:
        if command.program == "git" and _may_start_merge(git_options.parse(command.arguments)):
            return False
    if call.has("amend"):
        is_merge = any(len(head.parents) > 1 for head in git.history(count=1))
        return call.has("message", "file") and not is_merge
    return call.has("message", "file") or "--no-edit" not in call.words


def _may_start_merge(call: GitCall) -> bool:
    return call.verb == "merge" and not {"--squash", "--ff-only", "--abort"}.intersection(call.words)


def _message_text(
    call: GitCall, command: Command, line: CommandLine, git: Git, earlier: list[Command]
) -> str:
    """Return the message that git will store, with `UNKNOWN` for what the line does not tell."""
    if not call.has("message", "file"):  # it is written in an editor
        return UNKNOWN
    reads_file = any(name not in STANDARD_INPUT for name in call.values("file"))
    if reads_file and any(_may_write_file(other, line) for other in earlier):
        return UNKNOWN
    directory = line.resolve(command.working_directory())
    text = given_text(call, directory, _standard_input(command, line, earlier))
    if _strips_comments(call, git):
        text = commit_message.without_comments(text, git.comment_prefix())
    if not text.strip():  # an empty message is not judged, so don't fill it with trailers
        return ""
    sign_off = f"Signed-off-by: {git.committer() or UNKNOWN}\n" if call.has("signoff") else ""
    return commit_message.clean(f"{text}\n\n{sign_off}{given_trailers(call)}")


def _strips_comments(call: GitCall, git: Git) -> bool:
    """Return True if git will remove the comment lines from a message that is given with `-m` or `-F`."""
    configured_mode = git.config("commit.cleanup") or "default"
    mode = call.values("cleanup")[-1] if call.has("cleanup") else configured_mode
    return mode == "strip" or (mode == "default" and call.has("edit"))


def _may_write_file(command: Command, line: CommandLine) -> bool:
    """Return True if a command may write some file, which could be the one that `git commit -F` reads."""
    # `is_harmless` allows output to files outside the repository, but the message's file may be there.
    if command.program == "tee" or any(output != "/dev/null" for output in command.outputs):
        return True
    only_stages = command.program == "git" and git_options.parse(command.arguments).verb == "add"
    return not only_stages and not harmless.is_harmless(command, line)


def _standard_input(command: Command, line: CommandLine, earlier: list[Command]) -> str:
    """Return the text on a command's standard input, or `UNKNOWN` if the line does not tell all of it."""
    if command.is_piped and earlier:
        text_between = line.source.text[earlier[-1].end : command.start]
        # In `{ a; b; } | git commit -F -`, `input_text` has only what `b` prints, which is not the whole input.
        if text_between.strip() != "|":
            return UNKNOWN
    return command.input_text or UNKNOWN


def _has_preparing_hook(git: Git) -> bool:
    """True if there is a prepare-commit-msg hook, which may change the message, as by adding a ticket number."""
    folder = git.path("hooks")
    # Husky generates every hook in `_`, and runs the team's scripts from the folder above.
    if os.path.basename(folder) == "_":
        return os.path.exists(os.path.join(os.path.dirname(folder), _PREPARING_HOOK))
    return os.access(os.path.join(folder, _PREPARING_HOOK), os.X_OK)
