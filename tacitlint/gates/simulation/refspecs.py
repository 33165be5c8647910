"""Which commits a `git push` would send, and to which refs.

A refspec is an argument of `git push` such as `main:release`: a local source, and a destination on the remote.
"""

import re

from tacitlint.core.git import Git
from tacitlint.gates import branches, push
from tacitlint.gates.simulation.git_options import GitCall
from tacitlint.lint.shell.shell import UNKNOWN

_EVERY_BRANCH = "refs/heads/*"
_MATCHING_BRANCHES = ":"  # the refspec for each branch that the remote has too
_NAME_AND_ANCESTRY = re.compile(r"(?P<name>[^~^]*)(?P<ancestry>.*)")  # as in `main~2`
# A substitution that gives the current branch or commit, for which git also takes `HEAD`.
SUBSTITUTION_OF_HEAD = re.compile(
    r"(?:\$\(|`) *git (?:branch --show-current|(?:rev-parse|symbolic-ref)(?: --abbrev-ref| --short| -q)* HEAD)"
    r"(?: 2> ?/dev/null)? *[)`]"
)


class LocalRefs:
    """The refs of a repository, as the simulated commands have left them."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self.branch = git.branch()  # "" if HEAD is detached
        self._moved: dict[str, str] = {}  # the commit of "HEAD" and of each ref that is new or has moved

    def create_branch(self, name: str) -> None:
        """Start a branch at HEAD, and switch to it."""
        self.branch = name
        if head := self.resolve("HEAD"):
            self.move_head(head)

    def create_tag(self, name: str, commit: str) -> None:
        self._moved[f"refs/tags/{name}"] = commit

    def move_head(self, commit: str) -> None:
        self._moved["HEAD"] = commit
        if self.branch:
            self._moved[branches.PREFIX + self.branch] = commit

    def resolve(self, revision: str) -> str | None:
        """Return the commit that a revision such as `main~2` names, or None if it names none."""
        name, ancestry = _NAME_AND_ANCESTRY.findall(revision)[0]
        ref = "HEAD" if name in ("HEAD", "@") else self.full_name(name)
        return self._git.resolve_commit(self._moved.get(ref, name) + ancestry)

    def full_name(self, name: str) -> str:
        """Return `refs/heads/main` for `main`, or for `HEAD` on that branch. What is not a ref stays as it is."""
        if name in ("HEAD", "@"):
            return branches.PREFIX + self.branch if self.branch else name
        candidates = [f"refs/{name}", f"refs/tags/{name}", branches.PREFIX + name]  # in git's order
        existing = [*self._git.refs(*candidates), *self._moved]
        return next((ref for ref in candidates if ref in existing), name)

    def starting_with(self, prefix: str) -> list[str]:
        """Return the full names of the refs that start with `prefix`."""
        folder, _, _ = prefix.rpartition("/")
        refs = dict.fromkeys([*self._git.refs(folder or "refs"), *self._moved])
        return [ref for ref in refs if ref.startswith(prefix)]


def updates(call: GitCall, git: Git, refs: LocalRefs) -> list[push.Update] | None:
    """Return the commit that a `git push` would send to each branch or tag of the remote.

    Return None if the push's refspecs are not known, or if the source of one names no commit.
    """
    remote = _remote_of(call, git, refs.branch)
    refspecs = _refspecs_of(call, git, remote, refs.branch)
    if refspecs is None:
        return None
    found = []
    for refspec in refspecs:
        for source, destination in _sources_and_destinations(refspec, remote, git, refs):
            if not push.holds_source(destination):  # a ref of metadata, such as `refs/notes/commits`
                continue
            commit = refs.resolve(source)
            if commit is None:
                return None
            found.append(push.Update(commit, _tracking_ref(remote, destination), destination))
    return found


def destinations(call: GitCall, git: Git, branch: str | None) -> list[str] | None:
    """Return the remote's refs that a `git push` would update or delete, or None if they are unknown.

    `branch` is the branch that is checked out at the time, if known. The tags that `--tags` adds are left out.
    """
    refs = LocalRefs(git)
    refs.branch = branch or ""
    remote = _remote_of(call, git, refs.branch)
    names_refspec = len(call.operands) > 1  # the first operand is the remote
    if call.has("tags") and not names_refspec:  # only tags are pushed
        return []
    without_tags = call._replace(
        options={name: values for name, values in call.options.items() if name != "tags"}
    )
    refspecs = _refspecs_of(without_tags, git, remote, refs.branch)
    if refspecs is None or any(UNKNOWN in refspec for refspec in refspecs):
        return None
    found = []
    for refspec in refspecs:
        is_deletion = refspec.startswith(":") and refspec != _MATCHING_BRANCHES
        # `:topic` deletes the same ref that `topic` would update.
        as_update = refspec.removeprefix(":") if is_deletion else refspec
        pairs = _sources_and_destinations(as_update, remote, git, refs)
        found += [destination for _source, destination in pairs]
    if "HEAD" in found:  # `HEAD` could not be turned into a branch's name
        return None
    return found


def _remote_of(call: GitCall, git: Git, branch: str) -> str:
    """Return the remote that a push names, or else the one that git would choose for `branch`."""
    if named := [*call.operands[:1], *call.values("repo")]:
        return named[0]
    return (
        git.config(f"branch.{branch}.pushRemote")
        or git.config("remote.pushDefault")
        or git.config(f"branch.{branch}.remote")
        or "origin"
    )


def _refspecs_of(call: GitCall, git: Git, remote: str, branch: str) -> list[str] | None:
    """Return the refspecs that a push names or implies, or None if they are not known."""
    # The first operand is the remote, and a `+` only forces the update.
    refspecs = [word.removeprefix("+") for word in call.operands[1:]]
    pushes_all_tags = call.has("tags", "mirror") or any(word.startswith("refs/tags/*") for word in refspecs)
    if pushes_all_tags:  # which tags are new cannot be told without asking the remote
        return None
    if call.has("all", "branches"):
        return [_EVERY_BRANCH]
    if refspecs:
        return [word for word in refspecs if word != "tag"]  # a keyword, as in `git push origin tag v1`
    if git.config(f"remote.{remote}.push") or git.config(f"remote.{remote}.mirror"):
        return None  # these settings replace the default refspec, and are not simulated
    match git.config("push.default"):
        case "nothing":
            return []
        case "matching":
            return [_MATCHING_BRANCHES]
        case "upstream" | "tracking":
            return [f"HEAD:{git.config(f'branch.{branch}.merge')}"]
        case _:
            return ["HEAD"]


def _sources_and_destinations(refspec: str, remote: str, git: Git, refs: LocalRefs) -> list[tuple[str, str]]:
    """Return each local revision that a refspec sends, with the remote's ref that it goes to."""
    if refspec == _MATCHING_BRANCHES:
        local_branches = refs.starting_with(branches.PREFIX)
        return [
            (branch, branch) for branch in local_branches if git.resolve_commit(_tracking_ref(remote, branch))
        ]
    source, _, destination = refspec.partition(":")
    if not source:  # as in `:topic`, which deletes a branch
        return []
    if destination == "HEAD":  # it stands for the name of the current branch
        destination = refs.full_name(destination)
    if "*" not in source:
        return [(source, destination or refs.full_name(source))]
    return _expand_star(source, destination or source, refs)


def _expand_star(source: str, destination: str, refs: LocalRefs) -> list[tuple[str, str]]:
    """Return each local ref that matches a `source` such as `refs/heads/*`, with the remote's ref that it goes to."""
    prefix, _, suffix = source.partition("*")
    pairs = []
    for ref in refs.starting_with(prefix):
        if ref.endswith(suffix):
            matched_by_star = ref.removeprefix(prefix).removesuffix(suffix)
            pairs.append((ref, destination.replace("*", matched_by_star)))
    return pairs


def _tracking_ref(remote: str, destination: str) -> str:
    """Return the ref in which git usually notes where a remote's branch points. It may not exist."""
    return f"refs/remotes/{remote}/{destination.removeprefix(branches.PREFIX)}"
