"""Which branch a command of a shell line works on, once the commands before it have run."""

import os
from itertools import takewhile

from tacitlint.core.git import Git
from tacitlint.gates import branches
from tacitlint.gates.command_line import CommandLine
from tacitlint.gates.simulation import git_options, refspecs
from tacitlint.gates.simulation.git_options import GitCall
from tacitlint.lint.shell import shell
from tacitlint.lint.shell.shell import UNKNOWN, Command

# The options of `git checkout` and `git switch` whose value is a new branch.
_OPTIONS_THAT_CREATE = ("create", "force-create", "orphan")
# Usual aliases and extensions of git, which may switch to any branch.
_OTHER_VERBS_THAT_SWITCH = ("co", "cob", "sw", "flow", "bisect")


def affected_by(command: Command, line: CommandLine) -> list[str] | None:
    """Return the branches that a `git push` updates, or the one that another command runs on. None if unknown."""
    branch = checked_out_at(command, line)
    call = git_options.parse(command.arguments) if command.program == "git" else None
    if call is None or call.verb != "push":
        return [branch] if branch else None
    # Read `git push origin $(git branch --show-current)` as `git push origin HEAD`.
    text, substitutions = refspecs.SUBSTITUTION_OF_HEAD.subn(
        "HEAD", line.source.text[command.start : command.end]
    )
    if substitutions and len(rewritten := shell.commands(text)) == 1:
        call = git_options.parse(rewritten[0].arguments)
    git = Git(line.project_at(command.working_directory()).root)
    destinations = refspecs.destinations(call, git, branch)
    if destinations is None:
        return None
    return [name for name in map(branches.of_pushed_ref, destinations) if name]


def checked_out_at(command: Command, line: CommandLine) -> str | None:
    """Return the branch that is checked out when a command runs, or None if there is none or it is unknown."""
    directory = command.working_directory()
    project = line.project_at(directory)
    # A folder that is not there may be a worktree that the line has yet to make.
    if project.git_dir is None or not os.path.isdir(line.resolve(directory)):
        return None
    git = Git(project.root)
    branch = git.working_branch()
    created: set[str] = set()  # the branches that earlier commands of the line make
    for earlier in takewhile(lambda other: other != command, line.commands):
        if line.project_at(earlier.working_directory()).root != project.root:
            continue
        if earlier.program == "git":
            call = git_options.parse(earlier.arguments)
            branch = _branch_after(call, branch, git, created)
            if call.verb == "branch":
                created.update(call.operands[:1])
            else:
                created.update(call.values(*_OPTIONS_THAT_CREATE))
        elif earlier.program in ("gh", "glab") and earlier.arguments[1:2] == ["checkout"]:
            branch = None  # as after `gh pr checkout 12`, which does not name the branch
    return None if branch is None or UNKNOWN in branch else branch


def _branch_after(call: GitCall, branch: str | None, git: Git, created: set[str]) -> str | None:
    """Return the branch that is checked out after a git command, or None if there is none or it is unknown.

    `branch` is checked out before the command. `created` are the branches that the line has made so far.
    """
    renames = any(flag in call.words for flag in ("-m", "-M", "--move"))
    match call.verb, call.operands:
        case "checkout" | "switch", _:
            return _branch_after_checkout(call, branch, git, created)
        case "branch", [new_name] if renames:  # `git branch -m NEW` renames the current branch
            return new_name
        case "branch", [old_name, new_name] if renames and old_name == branch:
            return new_name
        case "stash", ["branch", name, *_]:
            return name
        case ("rebase", [_, _, *_]) | ("symbolic-ref", ["HEAD", _]):
            return None  # `git rebase UPSTREAM BRANCH` and `git symbolic-ref HEAD REF` both move HEAD
    return None if call.verb in _OTHER_VERBS_THAT_SWITCH else branch


def _branch_after_checkout(call: GitCall, branch: str | None, git: Git, created: set[str]) -> str | None:
    """Return the branch that is checked out after `git checkout` or `git switch`. See `_branch_after`."""
    if new_names := call.values(*_OPTIONS_THAT_CREATE):
        return new_names[-1]
    if call.has("detach", "track"):  # with `--track`, git derives the new branch's name
        return None
    # A `--` at the very end has no paths after it, so `git checkout main --` switches.
    has_paths = len(call.operands) > 1 or "--" in call.words[:-1] or call.has("patch")
    only_restores_files = call.verb == "checkout" and has_paths
    if not call.operands or only_restores_files:
        return branch
    name = call.operands[0]
    if name == "-" or UNKNOWN in name:  # `-` is the previous branch
        return None
    if name in created or _branch_exists(git, name):
        return name
    if git.resolve_commit(name):  # checking out a tag or a commit detaches HEAD
        return branch if name == "HEAD" else None
    # `git checkout FILE` stays on the branch. Any other name may be a branch that the line has just fetched.
    is_file = call.verb == "checkout" and ("*" in name or os.path.lexists(os.path.join(git.root, name)))
    return branch if is_file else None


def _branch_exists(git: Git, name: str) -> bool:
    """True if a branch exists locally or on a remote. Checking out a remote's branch makes a local one."""
    refs = git.refs(branches.PREFIX + name, f"refs/remotes/*/{name}")
    # `refs` may also have longer names, such as `name/x`.
    return any(ref.endswith(f"/{name}") for ref in refs)
