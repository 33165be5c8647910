"""The questions that tacitlint asks of a git repository.

A "tip" is the newest commit of a branch or of another line of history. A time such as `since` is in seconds
since the epoch.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from tacitlint.core import lfs, progress, stand_ins
from tacitlint.core.errors import UserError
from tacitlint.core.files import MAX_FILE_BYTES, append_line, read_source, read_text, source_text
from tacitlint.core.git import output, process
from tacitlint.core.git.output import Commit, DiffEntry, Hunk, LoggedMessage, TreeEntry

# The exit codes that are answers and not failures.
_YES_OR_NO = (0, 1)
_FOUND_OR_NOT = (0, 1, 128)  # rev-parse exits with 1 or 128 when it does not find a name

_COMMIT_ID_LINE = r"(?m)^([0-9a-f]{40,64})$"
_SQUASHED_COMMIT_LINE = r"(?m)^commit ([0-9a-f]{40,64})"  # SQUASH_MSG lists commits as `git log` does
_RAW_DIFF_OPTIONS = ("-z", "-M", "--ignore-submodules=none")
_PROMISOR_IS_OFF = (".promisor false", ".promisor no", ".promisor off", ".promisor 0")
_COMMITS_PER_BATCH = 50
_MAX_TIPS = 50
_MAX_STASHES = 10
_MAX_PATHSPEC_CHARACTERS = 4000  # Windows allows 32,767 in a command line, and each path gets a prefix


class Git:
    """One repository. Wherever a revision may be None, None means the index."""

    def __init__(
        self, root: str, env: Mapping[str, str] | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        """`env` is added to the environment of each call, and `settings` to git's configuration."""
        self.root = root
        self.env = process.environment(env or {})
        self._settings = settings or {}
        self._paths: dict[str, str] = {}  # the answers of `path`, which do not change

    def _run(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> bytes:
        """Run git and return its output. Raise UserError if its exit code is not in `ok`."""
        return process.run(args, self.root, self.env, self._settings, stdin, ok)

    def _text(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> str:
        """Run git and return its output as stripped text."""
        return self._run(*args, stdin=stdin, ok=ok).decode("utf-8", "replace").strip()

    def _fields(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> list[str]:
        """Run git and return the NUL-terminated fields of its output, decoded as file names. `args` must have `-z`."""
        return os.fsdecode(self._run(*args, stdin=stdin, ok=ok)).split("\0")[:-1]

    # The repository

    def init(self) -> None:
        self._run("init", "--quiet", "--template=")  # with no template, no hooks are copied into it

    def path(self, name: str) -> str:
        """Return where git keeps `name`, such as "hooks" or "index"."""
        if name not in self._paths:
            from_root = self._text("rev-parse", "--git-path", name)
            self._paths[name] = os.path.normpath(os.path.join(self.root, from_root))
        return self._paths[name]

    def config(self, name: str) -> str:
        """Return a setting of git, or "" if it is not set."""
        return self._text("config", "--get", name, ok=_YES_OR_NO)

    def comment_prefix(self) -> str:
        """Return what starts a comment in a commit's message, or "auto" if git chooses that for each message."""
        settings = self._text("config", "--get-regexp", r"^core\.comment(char|string)$", ok=_YES_OR_NO)
        last_setting = settings.rpartition("\n")[2]  # such as "core.commentchar ;". The last one wins.
        return last_setting.partition(" ")[2] or "#"

    def committer(self) -> str:
        """Return the user as "Name <address>", or "" if git has no identity for the user."""
        identity = self._text("var", "GIT_COMMITTER_IDENT", ok=_FOUND_OR_NOT)
        return identity[: identity.rfind(">") + 1]  # the date follows

    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def is_partial_clone(self) -> bool:
        """True if the clone fetches the contents of files only when they are needed."""
        # Any one of these settings makes git fetch on demand.
        keys = r"^(remote\..*\.(promisor|partialclonefilter)|extensions\.partialclone)$"
        settings = self._text("config", "--get-regexp", keys, ok=_YES_OR_NO).lower().splitlines()
        return any(not setting.endswith(_PROMISOR_IS_OFF) for setting in settings)

    def without_user_programs(self) -> "Git":
        """Return a `Git` for this repository that runs none of its hooks and filters, and fetches nothing."""
        settings = {**self._settings, "core.hooksPath": os.devnull}
        for key in self._fields("config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=_YES_OR_NO):
            filter_section, _, _ = key.rpartition(".")  # `filter.lfs` for `filter.lfs.clean`
            settings[f"{filter_section}.clean"] = ""
            settings[f"{filter_section}.process"] = ""
            settings[f"{filter_section}.required"] = "false"
        return Git(self.root, {**self.env, "GIT_NO_LAZY_FETCH": "1"}, settings)

    def exclude(self, path: str) -> None:
        """Have git ignore a file, in this clone alone."""
        if not self.is_ignored(path):
            self._add_missing_line("info/exclude", f"/{path}")

    def merge_by_union(self, path: str) -> None:
        """Have git keep the lines of both sides when it merges a file, in this clone alone."""
        self._add_missing_line("info/attributes", f"/{path} merge=union")

    def _add_missing_line(self, name: str, line: str) -> None:
        """Append `line` to the file `name` in the git folder, unless the file already has that line."""
        file = self.path(name)
        if line not in read_text(file).splitlines():
            append_line(file, line)

    # Commits and refs

    def resolve_commit(self, revision: str) -> str | None:
        """Return the id of the commit that `revision` names, or None if it names no single commit."""
        commit = self._text(
            "rev-parse", "-q", "--verify", "--end-of-options", revision + "^{commit}", ok=_FOUND_OR_NOT
        )
        is_one_id = commit.isalnum()  # an unknown name gives no output, and a range gives several lines
        return commit if is_one_id else None

    def empty_tree(self) -> str:
        """Return the id of the tree with no files, which depends on the repository's hash function."""
        return self._text("hash-object", "-t", "tree", "--stdin", stdin=b"")

    def head_or_empty_tree(self) -> str:
        """Return the id of HEAD or, in a repository with no commit yet, of the empty tree."""
        return self.resolve_commit("HEAD") or self.empty_tree()

    def merge_bases(self, first: str, second: str) -> list[str]:
        return self._text("merge-base", "--all", first, second, ok=_YES_OR_NO).split()

    def is_ancestor(self, ancestor: str, commit: str) -> bool:
        """Tell whether `commit` is the commit with the id `ancestor`, or descends from it."""
        return self.merge_bases(ancestor, commit) == [ancestor]

    def next_parents(self) -> list[str]:
        """Return the parents that the next commit will have: HEAD, and any commits that are being merged.

        In a repository with no commit yet, the empty tree stands in for HEAD.
        """
        merge_heads = read_text(self.path("MERGE_HEAD")).split()
        if not merge_heads:
            # A merge with no conflict runs its hook before MERGE_HEAD exists. The merged commits are then
            # named only by environment variables called `GITHEAD_<commit id>`.
            merge_heads = [name.removeprefix("GITHEAD_") for name in self.env if name.startswith("GITHEAD_")]
        return [self.head_or_empty_tree(), *merge_heads]

    def replayed_commits(self) -> list[str]:
        """Return the commits that an unfinished cherry-pick, rebase, squash or revert takes its files from."""
        folder = os.path.dirname(self.path("MERGE_HEAD"))  # the git folder of this worktree
        revisions = read_text(f"{folder}/CHERRY_PICK_HEAD").split()
        # A revert restores the files of the reverted commit's parent.
        revisions += [f"{reverted}^" for reverted in read_text(f"{folder}/REVERT_HEAD").split()]
        revisions += re.findall(_SQUASHED_COMMIT_LINE, read_text(f"{folder}/SQUASH_MSG"))[:1]  # the newest
        if os.path.isdir(f"{folder}/rebase-merge"):  # REBASE_HEAD can outlive its rebase
            revisions += read_text(f"{folder}/REBASE_HEAD").split()
        return [commit for commit in map(self.resolve_commit, revisions) if commit]

    def branch(self) -> str:
        """Return the name of the current branch, or "" if HEAD is detached."""
        return self._text("symbolic-ref", "-q", "--short", "HEAD", ok=_YES_OR_NO)

    def working_branch(self) -> str | None:
        """Return the branch that is checked out or being rebased, even one with no commit yet, or else None."""
        ref = self._text("symbolic-ref", "-q", "HEAD", ok=_YES_OR_NO)
        # A rebase detaches HEAD, and keeps the branch's name in one of these folders.
        for folder in ("rebase-merge", "rebase-apply"):
            ref = ref or read_text(self.path(f"{folder}/head-name")).strip()
        return ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None

    def branch_named(self, revision: str) -> str | None:
        """Return "main" for the revisions `main` and `origin/main`, and None for one that names no branch."""
        options = ("-q", "--verify", "--symbolic-full-name", "--end-of-options")
        ref = self._text("rev-parse", *options, revision, ok=_FOUND_OR_NOT)
        branch = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/(.+)", ref)
        return branch[1] if branch else None

    def remote_branches_at(self, commit: str) -> list[str]:
        """Return the remote-tracking branches whose tip is `commit`, by names such as "origin/main"."""
        refs = self._text(
            "for-each-ref", "--format=%(refname)", "--points-at", commit, "refs/remotes"
        ).split()
        return [ref.removeprefix("refs/remotes/") for ref in refs if not ref.endswith("/HEAD")]

    def refs(self, *prefixes: str) -> list[str]:
        """Return the full names of the refs under prefixes such as "refs/heads"."""
        return self._text("for-each-ref", "--format=%(refname)", *prefixes).split()

    def tips(self, prefix: str) -> list[str]:
        """Return the commits that the refs under `prefix` point to, newest first, and at most `_MAX_TIPS`."""
        options = (f"--count={_MAX_TIPS}", "--sort=-committerdate", "--format=%(objectname)")
        return self._text("for-each-ref", *options, prefix).split()

    def local_tips(self) -> list[str]:
        """Return the commits of the latest stashes, and the `tips` of the branches and of the tags."""
        # This runs at each prompt of the user, so to save time one call of git lists all three kinds of ref.
        options = ("--sort=-committerdate", "--format=%(objectname) %(refname)")
        listing = self._text("for-each-ref", *options, "refs/stash", "refs/heads", "refs/tags")
        tips_by_kind: dict[str, list[str]] = {"stash": [], "heads": [], "tags": []}
        for line in filter(None, listing.split("\n")):  # such as "1a2b… refs/heads/main"
            tip, _, ref = line.partition(" ")
            kind = ref.split("/")[1]
            tips_by_kind[kind].append(tip)
        # `refs/stash` is only the newest stash. The older ones take another call of git.
        stashes = self._stashes() if tips_by_kind["stash"] else []
        return stashes + tips_by_kind["heads"][:_MAX_TIPS] + tips_by_kind["tags"][:_MAX_TIPS]

    def _stashes(self) -> list[str]:
        """Return the commits that hold the files of the latest stashes."""
        commits = []
        for stash in self._log("refs/stash", "--walk-reflogs", f"--max-count={_MAX_STASHES}"):
            commits.append(stash.id)
            commits += stash.parents[2:]  # a third parent holds the untracked files
        return commits

    def boundary(self, tip: str, old: Sequence[str]) -> list[str] | None:
        """Return the newest ancestors of `tip` that are reachable from `old`, or [] if none is.

        Return None if `tip` itself is reachable from `old`. `old` holds commits, or options of `git rev-list`
        such as `--remotes`.
        """
        lines = self._text("rev-list", "--boundary", tip, "--not", *old, "--").split()
        if not lines:
            return None
        # Git lists the commits that `old` does not reach, and then, as "-<id>", their parents that it does reach.
        boundary = [line.removeprefix("-") for line in lines if line.startswith("-")]
        if len(boundary) > 1:  # drop those that are ancestors of another
            return self._text("merge-base", "--independent", *boundary).split()
        return boundary

    # History

    def history(self, count: int, tip: str = "HEAD") -> list[Commit]:
        """Return the latest `count` commits up to `tip`, newest first."""
        return self._log(tip, f"--max-count={count}")

    def mainline(self, since: int) -> list[Commit]:
        """Return HEAD and its chain of first parents, newest first, or [] if HEAD is older than `since`.

        The list ends with one commit from before `since`, if the history goes back that far.
        """
        commits = self._log("HEAD", "--first-parent", f"--max-age={since}")
        if not commits:
            return []
        oldest = commits[-1]
        return commits + self.commits(oldest.parents[:1])

    def commits_since(self, tip: str, old: Sequence[str]) -> list[Commit]:
        """Return the commits up to `tip` that are not reachable from `old`, with children before their parents."""
        return self._log(tip, "--date-order", old=old)

    def commits_touching(self, path: str, count: int) -> list[str]:
        """Return the ids of the latest `count` commits that changed a file, without merges."""
        if not self.resolve_commit("HEAD"):
            return []
        options = ("--no-merges", f"--max-count={count}")
        return self._text("rev-list", *options, "HEAD", "--", f":(literal){path}").split()

    def count_touching(self, path: str, among: Sequence[str]) -> int:
        """Return how many of the given commits changed a file. A merge never counts."""
        command = ("diff-tree", "--stdin", "--root", "-r", "--no-patch", "--", f":(literal){path}")
        return len(self._text(*command, stdin=_as_lines(among)).split())

    def commits(self, ids: Sequence[str]) -> list[Commit]:
        """Return those of the given commits that exist, without their ancestors."""
        if not ids:  # given no commit, `git log` would list HEAD
            return []
        log_format = output.commit_format(subject_format="%s")
        records = self._fields("log", "-z", log_format, "--no-walk", "--ignore-missing", *ids, "--")
        return [output.parse_commit(record) for record in records]

    def messages(self, tip: str, old: Sequence[str] = (), count: int = -1) -> list[LoggedMessage]:
        """Return the messages of the commits up to `tip` that are not reachable from `old`, with `tip`'s first.

        Return at most `count` messages; a negative `count` means no limit. Return [] if `tip` does not exist.
        """
        return self._messages(f"--max-count={count}", "--ignore-missing", tip, "--not", *old)

    def messages_with(self, word: str) -> list[LoggedMessage]:
        """Return the messages of HEAD's history that hold a word, in any case, newest first."""
        return self._messages("--fixed-strings", "--regexp-ignore-case", f"--grep={word}", "HEAD")

    def _messages(self, *arguments: str) -> list[LoggedMessage]:
        log = self._run("log", "-z", output.MESSAGE_FORMAT, *arguments, "--")
        return [output.parse_message(record) for record in log.decode("utf-8", "replace").split("\0")[:-1]]

    def message_of(self, revision: str) -> str:
        """Return the whole message of a commit, or "" if there is no such commit."""
        return "".join(logged.text for logged in self.messages(revision, count=1))

    def first_additions(self, folder: str, tips: Sequence[str], since: int) -> dict[str, Commit]:
        """Return, by path, the commit that first added each file of a folder.

        Only the commits made at or after `since`, in the histories of `tips`, are searched. A renamed file
        gets the commit that added it under its former path.
        """
        log_format = output.commit_format(subject_format="", prefix=output.RECORD_START)
        options = (
            "--name-status",
            "--diff-filter=AR",  # only added and renamed files
            "-M90%",  # a file counts as renamed if it is at least 90% the same
            "--reverse",
            "--date-order",
            f"--max-age={since}",
        )
        log = self._run(
            "log", "-z", log_format, *options, "--ignore-missing", *tips, "--", f":(literal){folder}"
        )
        return output.parse_first_additions(os.fsdecode(log))

    def mainline_changes(self, paths: Sequence[str], tips: Sequence[str], since: int) -> list[Commit]:
        """Return the commits since a time that changed some paths, along the first parents of `tips`, oldest first."""
        options = ("--first-parent", "--reverse", "--date-order", f"--max-age={since}", "--ignore-missing")
        pathspecs = [f":(literal){path}" for path in paths]
        log_format = output.commit_format(subject_format="")
        records = self._fields("log", "-z", log_format, *options, *tips, "--", *pathspecs)
        return [output.parse_commit(record) for record in records]

    def fetched_commits(self, containing: str) -> set[str]:
        """Return the present and past tips of the remote-tracking branches that contain a commit.

        `containing` is that commit. The past tips come from the reflogs of at most `_MAX_TIPS` branches. A tip
        is left out if a reflog says that it was pushed from this clone, since it then did not arrive by a fetch.
        """
        listing = (
            "for-each-ref",
            "--format=%(refname) %(objectname)",
            "--contains",
            containing,
            "refs/remotes",
        )
        tip_by_ref = dict(line.split() for line in self._text(*listing).splitlines())
        if not tip_by_ref:  # given no ref, `git log` would read HEAD's reflog
            return set()
        log_format = output.commit_format(subject_format="%gs")  # the message of the reflog's entry
        records = self._fields("log", "-z", log_format, "--walk-reflogs", *list(tip_by_ref)[:_MAX_TIPS], "--")
        reflog = [output.parse_commit(record) for record in records]
        present_tips = set(tip_by_ref.values())
        past_tips = {entry.id for entry in reflog}
        pushed_tips = {entry.id for entry in reflog if entry.subject == "update by push"}
        return (present_tips | past_tips) - pushed_tips

    def _log(self, tip: str, *options: str, old: Sequence[str] = ()) -> list[Commit]:
        """Return what `git log` lists, without the commits reachable from `old`; nothing if `tip` does not exist."""
        if not self.resolve_commit(tip):
            return []
        revisions = ("--ignore-missing", tip, "--not", *old)  # git may have pruned an old commit
        log = self._text("log", "-z", output.commit_format(subject_format="%s"), *options, *revisions, "--")
        return [output.parse_commit(record) for record in log.split("\0") if record]

    def patches(self, count: int) -> Iterator[tuple[Commit, list[Hunk]]]:
        """Yield the latest `count` commits that are not merges, each with its hunks in modified files."""
        commits = self._log("HEAD", f"--max-count={count}", "--no-merges")
        batch_starts = range(0, len(commits), _COMMITS_PER_BATCH)
        for start in progress.track(batch_starts, total=len(batch_starts), label="Reading commits"):
            batch = {commit.id: commit for commit in commits[start : start + _COMMITS_PER_BATCH]}
            for commit_id, patch in self._patch_texts(batch).items():
                yield batch[commit_id], output.parse_hunks(patch)

    def _patch_texts(self, commit_ids: Iterable[str]) -> dict[str, str]:
        """Return each commit's patch of the files that it modified, with no context lines, by commit id."""
        command = ("diff-tree", "--stdin", "--always", "-r")
        options = ("-p", "-U0", "-M", "--diff-filter=M", "--no-prefix", "--no-textconv")
        patches_text = self._text(*command, *options, stdin=_as_lines(commit_ids))
        # Git prints each commit's id on a line of its own, and then its patch. The split keeps the ids.
        _, *ids_and_patches = re.split(_COMMIT_ID_LINE, patches_text)
        ids, patches = ids_and_patches[::2], ids_and_patches[1::2]
        return dict(zip(ids, patches, strict=True))

    # Files

    def tracked_files(self) -> list[str]:
        """Return the files in the index. One with a conflict is listed once for each side."""
        return self._fields("ls-files", "-z")

    def working_files(self) -> list[str]:
        """Return the tracked files, and the untracked ones that are not ignored."""
        names = self._fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return list(dict.fromkeys(names))  # a file with a conflict is listed once for each side

    def sparse_files(self) -> list[str]:
        """Return the tracked files that git keeps out of the working tree, as in a sparse checkout."""
        entries = self._fields("ls-files", "-z", "-t")  # "<letter> <path>", where S means skip-worktree
        return [entry.removeprefix("S ") for entry in entries if entry.startswith("S ")]

    def filtered_paths(self, paths: Iterable[str]) -> set[str]:
        """Return the paths that have a filter other than Git LFS. Git may store a text unlike the one on disk."""
        return {path for path, name in self._filter_by_path(paths).items() if name != "lfs"}

    def _filter_by_path(self, paths: Iterable[str]) -> dict[str, str]:
        """Return the name of the filter, such as "lfs", of each of `paths` that has one."""
        # For each path git prints three fields: the path, the word "filter", and the filter's name.
        fields = self._fields("check-attr", "-z", "--stdin", "filter", stdin=as_fields(paths))
        paths_and_names = zip(fields[::3], fields[2::3], strict=True)
        return {path: name for path, name in paths_and_names if name not in ("unspecified", "unset")}

    def dirty_paths(self, untracked: bool = True) -> list[str]:
        """Return the files that `git status` lists: those changed since HEAD and, if asked, the untracked ones.

        Submodules and nested repositories are left out.
        """
        options = ("--porcelain", "-z", "--no-renames", "--ignore-submodules=all")
        entries = self._fields("status", *options, "--untracked-files=" + ("all" if untracked else "no"))
        paths = [entry[len("XY ") :] for entry in entries]  # two letters of status come first
        files = [path for path in paths if not path.endswith("/")]  # git lists a nested repository as "name/"
        return list(dict.fromkeys(files))  # after `git rm --cached`, a file is both deleted and untracked

    def blobs(self, revision: str) -> dict[str, str]:
        """Return the blob id of each file of a revision, by path; "" for a symlink or a submodule."""
        return {entry.path: entry.blob_id for entry in self.tree(revision)}

    def blobs_of(self, revision: str, paths: Collection[str]) -> dict[str, str]:
        """Return the blob id of each of `paths` that exists in a revision; "" for a symlink or a submodule."""
        # Naming the paths saves git from listing the whole tree, which it does if given no pathspec.
        fits_command_line = 0 < sum(map(len, paths)) <= _MAX_PATHSPEC_CHARACTERS
        pathspecs = [f":(literal){path}" for path in paths] if fits_command_line else []
        entries = output.parse_tree(self._fields("ls-tree", "-r", "-z", revision, "--", *pathspecs))
        wanted = set(paths)
        return {entry.path: entry.blob_id for entry in entries if entry.path in wanted}

    def tree(self, revision: str) -> list[TreeEntry]:
        """Return the files, symlinks and submodules of a revision."""
        return output.parse_tree(self._fields("ls-tree", "-r", "-z", revision))

    def files(self, revision: str | None) -> list[str]:
        """Return the paths of the files in a revision or, for None, in the index."""
        if revision is None:
            return self.tracked_files()
        return self._fields("ls-tree", "-r", "-z", "--name-only", revision)

    def has(self, revision: str, path: str) -> bool:
        """Tell whether `path` exists in a revision."""
        return bool(self._text("rev-parse", "-q", "--verify", f"{revision}:{path}", ok=_FOUND_OR_NOT))

    def is_tracked(self, path: str) -> bool:
        return self.has(revision="", path=path)  # `:<path>` is git's name for a file in the index

    def is_ignored(self, path: str) -> bool:
        """Tell whether git ignores a path. A tracked file is never ignored."""
        pathspec = as_fields([f"./{path}"])  # with `./`, a leading colon is not pathspec magic
        return bool(self._run("check-ignore", "-z", "--stdin", stdin=pathspec, ok=_YES_OR_NO))

    def diff(self, base: str, target: str | None) -> list[DiffEntry]:
        """Return the files that differ between two revisions, with renames detected."""
        return output.parse_raw_diff(self._fields(*_diff_command(base, target, _RAW_DIFF_OPTIONS)))

    def commit_diffs(self, commits: Iterable[Commit]) -> dict[str, list[DiffEntry]]:
        """Return, by commit id, the files that differ between each commit and its first parent.

        A commit with no parent is compared with the empty tree.
        """
        lines = [" ".join([commit.id, *commit.parents[:1]]) for commit in commits]
        command = ("diff-tree", "--stdin", "--always", "--root", "-r", *_RAW_DIFF_OPTIONS)
        return output.parse_raw_diffs(self._fields(*command, stdin=_as_lines(lines)))

    def changed_paths(self, base: str, target: str) -> list[str]:
        """Return the paths that differ between two revisions. A renamed file counts under both its paths."""
        return self._fields(*_diff_command(base, target, options=("-z", "--name-only")))

    def fetch_blobs(self, base: str, target: str | None) -> None:
        """In a partial clone, fetch the files that differ between two revisions all at once, not one by one."""
        if self.is_partial_clone:
            # Git needs the contents in order to count the lines, and asks for them in a single request.
            self._run(*_diff_command(base, target, options=["--shortstat"]))

    def versions(self, path: str, commits: Sequence[str]) -> list[str]:
        """Return the different texts that a file has in the given commits."""
        return [texts[path] for texts in self.versions_of_files([path], commits)]

    def versions_of_files(self, paths: Collection[str], commits: Sequence[str]) -> list[dict[str, str]]:
        """Return the different texts that some files have in the given commits.

        If `a` has two different texts and `b` has one, the result is `[{"a": a1, "b": b1}, {"a": a2}]`. So the
        texts in one dict may come from different commits. A file that is in none of the commits is left out.
        """
        blob_id_by_name = self.blob_ids([f"{commit}:{path}" for commit in commits for path in paths])
        text_by_blob_id = self.texts(blob_id_by_name.values())
        versions: list[dict[str, str]] = []
        for path in paths:
            names = [f"{commit}:{path}" for commit in commits]
            distinct_ids = dict.fromkeys(blob_id_by_name[name] for name in names if name in blob_id_by_name)
            for index, blob_id in enumerate(distinct_ids):
                if index == len(versions):  # no earlier file had this many versions
                    versions.append({})
                versions[index][path] = text_by_blob_id[blob_id]
        return versions

    def blob_ids(self, objects: Sequence[str]) -> dict[str, str]:
        """Return the blob id of each `revision:path` that exists."""
        return {name: blob_id for name, blob_id, _size in self._find_blobs(objects)}

    def blob_sizes(self, blob_ids: Sequence[str]) -> dict[str, int]:
        """Return the size in bytes of each blob that exists."""
        return {blob_id: size for _name, blob_id, size in self._find_blobs(blob_ids)}

    def _find_blobs(self, objects: Sequence[str]) -> Iterator[tuple[str, str, int]]:
        """Yield the name, the id and the size of each of the objects that is a blob."""
        names = [name for name in objects if "\n" not in name]  # git reads one name on each line
        # For each name git prints the line "<id> <type> <size>", or "<name> missing".
        answers = self._text("cat-file", "--batch-check", stdin=_as_lines(names))
        # Not strict, because with no names the split still gives one empty line.
        for name, line in zip(names, answers.split("\n"), strict=False):
            match line.split():
                case [blob_id, "blob", size]:
                    yield name, blob_id, int(size)

    def texts(self, objects: Iterable[str]) -> dict[str, str]:
        """Return `stored_texts`, with each pointer of Git LFS replaced by the text that it stands for."""
        return {name: self.real_text(text) for name, text in self.stored_texts(objects).items()}

    def real_text(self, stored_text: str) -> str:
        """Return the text that a pointer of Git LFS stands for. Return any other text as it is.

        Return `NOT_FETCHED` if Git LFS has not downloaded the pointer's file.
        """
        if not lfs.is_pointer(stored_text):
            return stored_text
        text = read_source(lfs.object_path(stored_text, self._lfs_folder))
        return stand_ins.NOT_FETCHED if text is None else text

    def stored_texts(self, objects: Iterable[str]) -> dict[str, str]:
        """Return the text of each blob id or `revision:path`, from one git process.

        A binary or very large file gets a stand-in, `stand_ins.BINARY` or `stand_ins.OVERSIZE`, as its text.
        Raise UserError if an object is missing.
        """
        return {name: source_text(content) for name, content in self.contents(objects)}

    def contents(self, objects: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each blob id or `revision:path` with its content, of at most `MAX_FILE_BYTES` + 1 bytes.

        Raise UserError if an object is missing.
        """
        names = list(dict.fromkeys(objects))
        if not names:
            return
        # For each name git prints "<id> <type> <size>\n<content>\n", or "<name> missing\n".
        batch = self._run("cat-file", "--batch", stdin=_as_lines(names))
        header_start = 0
        for name in names:
            content_start = batch.index(b"\n", header_start) + 1
            size_or_missing = batch[header_start:content_start].split()[-1]
            if not size_or_missing.isdigit():
                raise UserError(f"git lacks the object {name}. Run `git fetch`, or `git fsck` if it is lost.")
            size = int(size_or_missing)
            # Do not copy all of a huge file: one byte over the limit makes `source_text` return OVERSIZE.
            bytes_to_copy = min(size, MAX_FILE_BYTES + 1)
            yield name, batch[content_start : content_start + bytes_to_copy]
            header_start = content_start + size + len(b"\n")

    @cached_property
    def _lfs_folder(self) -> str:
        """The folder in which Git LFS keeps this repository's files."""
        shared_git_folder = os.path.join(self.root, self._text("rev-parse", "--git-common-dir"))
        return os.path.join(shared_git_folder, self.config("lfs.storage") or "lfs")

    def grep(self, revision: str | None, words: Iterable[str], pathspecs: Sequence[str]) -> dict[str, str]:
        """Return the text of each file that matches `pathspecs` and contains one of the words, by path.

        Binary files are left out, and so are files with a line end in their path.
        """
        found = self._grep(revision or "--cached", words, pathspecs)
        names = [name for name in found if "\n" not in name]  # `texts` sends one name on each line
        if revision:
            prefix = f"{revision}:"  # git grep has already put this before each path
        else:
            prefix = ":0:"  # `:0:<path>` is git's name for a file in the index
            names = [prefix + name for name in names]
        return {name.removeprefix(prefix): text for name, text in self.texts(sorted(names)).items()}

    def grep_working_tree(self, words: Iterable[str], pathspecs: Sequence[str]) -> list[str]:
        """Return the text files on disk, tracked or not, that match `pathspecs` and contain one of the words."""
        return self._grep("--untracked", words, pathspecs)

    def _grep(self, where: str, words: Iterable[str], pathspecs: Sequence[str]) -> list[str]:
        """Return the names that `git grep` prints. `where` is a revision, or an option such as `--cached`."""
        # List only names (-l), skip binary files (-I), and read literal words (-F) from stdin (-f -).
        command = ("grep", "-z", "-l", "-I", "-F", "-f", "-", where, "--", *pathspecs)
        return self._fields(*command, stdin="\n".join(words).encode(), ok=_YES_OR_NO)

    # The methods below write, so call them only on a `ScratchGit`, or on a repository of our own making.

    def add(self, directory: str, *arguments: str) -> None:
        """Run `git add` from `directory`."""
        self._run("-C", directory, "add", *arguments)

    def write_tree(self) -> str:
        """Return the id of a tree that equals the index."""
        return self._text("write-tree", "--missing-ok")  # a partial clone lacks some files' contents

    def commit_index(self, parents: Sequence[str], message: str) -> str:
        """Commit the index without moving any branch, and return the commit's id."""
        return self.commit_tree(self.write_tree(), parents, message)

    def commit_tree(self, tree: str, parents: Sequence[str], message: str) -> str:
        """Commit a tree without moving any branch, and return the commit's id.

        In a repository with no commit yet, `next_parents` gives the empty tree. Such a parent is left out.
        """
        args = ["commit-tree", "--no-gpg-sign"]
        for parent in parents:
            if self.resolve_commit(parent):
                args += ["-p", parent]
        # The user may have set no identity.
        identity = {"user.name": "tacitlint", "user.email": "tacitlint@localhost"}
        committer = Git(self.root, self.env, {**self._settings, **identity})
        return committer._text(*args, tree, stdin=message.encode("utf-8", "replace"))


def _diff_command(base: str, target: str | None, options: Sequence[str]) -> list[str]:
    """Return the arguments with which git compares `base` with a revision, or with the index."""
    if target:
        return ["diff-tree", *options, "-r", base, target, "--"]
    # A file that was added with `git add --intent-to-add` is in the index, but will not be committed.
    return ["diff-index", *options, "--cached", "--ita-invisible-in-index", base, "--"]


def as_fields(paths: Iterable[str]) -> bytes:
    """Return paths as the input of a git command that has `-z --stdin`."""
    return os.fsencode("".join(f"{path}\0" for path in paths))


def _as_lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))
