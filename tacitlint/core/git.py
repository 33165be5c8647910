"""Every call to git."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tacitlint.core import progress
from tacitlint.core.errors import UserError
from tacitlint.core.files import MAX_FILE_BYTES, append_line, read_text, source_text

# The exit codes that are answers and not failures.
_YES_OR_NO = (0, 1)
_FOUND_OR_NOT = (0, 1, 128)  # rev-parse exits with 1 or 128 when it does not find a name

_ABSENT_MODE = "000000"  # in a raw diff, the mode of the side on which the file does not exist
_REGULAR_FILE_MODE_PREFIX = "100"  # symlinks have the mode 120000, and submodules 160000
_COMMIT_ID_LINE = r"(?m)^([0-9a-f]{40,64})$"
_COMMITS_PER_BATCH = 50
_MAX_TIPS = 50


class DiffEntry(NamedTuple):
    """One file of a diff.

    `before` and `after` are each a blob id, "" for a symlink or a submodule, or None if the file is absent.
    """

    path: str
    former_path: str
    before: str | None
    after: str | None


class Commit(NamedTuple):
    id: str
    parents: list[str]
    subject: str
    time: int  # the author's date, in seconds since the epoch


class Hunk(NamedTuple):
    path: str
    removed: list[str]
    added: list[str]


class Git:
    """One repository. Wherever a revision may be None, None means the index."""

    def __init__(self, root: str, env: dict[str, str] | None = None) -> None:
        self.root = root
        # A lock that a hook holds could make the user's own git command fail, so take no optional locks.
        self.env = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", **(env or {})}

    def _run(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> bytes:
        """Run git and return its output. Raise UserError if its exit code is not in `ok`."""
        try:
            process = subprocess.run(
                ["git", *args], cwd=self.root, env=self.env, input=stdin, capture_output=True
            )
        except FileNotFoundError as error:
            raise UserError("git is not on PATH. Install it.") from error
        if process.returncode not in ok:
            cause = process.stderr.decode("utf-8", "replace").strip()
            raise UserError(f"git {_subcommand(args)} failed: {cause}")
        return process.stdout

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
        return os.path.normpath(os.path.join(self.root, self._text("rev-parse", "--git-path", name)))

    def config(self, name: str) -> str:
        """Return a setting of git, or "" if it is not set."""
        return self._text("config", "--get", name, ok=_YES_OR_NO)

    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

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
        output = self._text(
            "rev-parse", "-q", "--verify", "--end-of-options", revision + "^{commit}", ok=_FOUND_OR_NOT
        )
        is_one_id = output.isalnum()  # an unknown name gives no output, and a range gives several lines
        return output if is_one_id else None

    def empty_tree(self) -> str:
        """Return the id of the tree with no files, which depends on the repository's hash function."""
        return self._text("hash-object", "-t", "tree", "--stdin", stdin=b"")

    def merge_bases(self, first: str, second: str) -> list[str]:
        return self._text("merge-base", "--all", first, second, ok=_YES_OR_NO).split()

    def next_parents(self) -> list[str]:
        """Return the parents that the next commit will have: HEAD, and any commits that are being merged.

        In a repository with no commit yet, the empty tree stands in for HEAD.
        """
        head = self.resolve_commit("HEAD") or self.empty_tree()
        merge_heads = read_text(self.path("MERGE_HEAD")).split()
        if not merge_heads:
            # A merge with no conflict runs its hook before MERGE_HEAD exists. The merged commits are then
            # named only by environment variables called `GITHEAD_<commit id>`.
            merge_heads = [name.removeprefix("GITHEAD_") for name in self.env if name.startswith("GITHEAD_")]
        return [head, *merge_heads]

    def branch(self) -> str:
        """Return the name of the current branch, or "" if HEAD is detached."""
        return self._text("symbolic-ref", "-q", "--short", "HEAD", ok=_YES_OR_NO)

    def refs(self, *prefixes: str) -> list[str]:
        """Return the full names of the refs under prefixes such as "refs/heads"."""
        return self._text("for-each-ref", "--format=%(refname)", *prefixes).split()

    def tips(self, prefix: str) -> list[str]:
        """Return the commits that the refs under `prefix` point to, newest first, and at most `_MAX_TIPS`."""
        options = (f"--count={_MAX_TIPS}", "--sort=-committerdate", "--format=%(objectname)")
        return self._text("for-each-ref", *options, prefix).split()

    def stashes(self) -> list[str]:
        """Return the commits that hold stashed files."""
        commits = []
        for stash in self._log("refs/stash", "--walk-reflogs"):
            commits.append(stash.id)
            commits += stash.parents[2:]  # a third parent holds the untracked files
        return commits

    def unpushed_bases(self, tip: str, also_pushed: Sequence[str]) -> list[str] | None:
        """Return the newest ancestors of `tip` that are already pushed, to compare `tip` with.

        A commit counts as pushed if it is reachable from a remote-tracking ref or from one of `also_pushed`.
        If no ancestor is pushed, the list holds only the empty tree. Return None if `tip` itself is pushed.
        """
        lines = self._text("rev-list", "--boundary", tip, "--not", "--remotes", *also_pushed, "--").split()
        if not lines:
            return None
        # `--boundary` also lists the pushed parents of the unpushed commits, each after a "-".
        boundary = [line.removeprefix("-") for line in lines if line.startswith("-")]
        if len(boundary) > 1:  # drop those that are ancestors of another
            return self._text("merge-base", "--independent", *boundary).split()
        return boundary or [self.empty_tree()]

    # History

    def history(self, count: int, tip: str = "HEAD") -> list[Commit]:
        """Return the latest `count` commits up to `tip`, newest first."""
        return self._log(tip, f"--max-count={count}")

    def reflog(self) -> list[Commit]:
        """Return the commits that HEAD has been at, newest first.

        Each `subject` is the reflog's message, such as "commit: Fix it" or "checkout: moving from a to b".
        """
        return self._log("HEAD", "--walk-reflogs", subject_format="%gs")

    def _log(self, tip: str, *options: str, subject_format: str = "%s") -> list[Commit]:
        """Return the commits that `git log` lists, or an empty list if `tip` does not exist."""
        if not self.resolve_commit(tip):
            return []
        # The commit's id, its author's time and its parents, and then the subject on a second line.
        record_format = f"--format=%H %at %P%n{subject_format}"
        output = self._text("log", "--no-show-signature", "-z", record_format, *options, tip, "--")
        return [_parse_commit(record) for record in output.split("\0") if record]

    def patches(self, count: int) -> Iterator[tuple[Commit, list[Hunk]]]:
        """Yield the latest `count` commits that are not merges, each with its hunks in modified files."""
        commits = self._log("HEAD", f"--max-count={count}", "--no-merges")
        batch_starts = range(0, len(commits), _COMMITS_PER_BATCH)
        for start in progress.track(batch_starts, total=len(batch_starts), label="Reading commits"):
            batch = {commit.id: commit for commit in commits[start : start + _COMMITS_PER_BATCH]}
            for commit_id, patch in self._patch_texts(batch).items():
                yield batch[commit_id], _parse_hunks(patch)

    def _patch_texts(self, commit_ids: Iterable[str]) -> dict[str, str]:
        """Return each commit's patch of the files that it modified, with no context lines, by commit id."""
        command = ("-c", "core.quotePath=false", "diff-tree", "--stdin", "--always", "-r")
        options = ("-p", "-U0", "-M", "--diff-filter=M", "--no-prefix", "--no-textconv")
        output = self._text(*command, *options, stdin=_as_lines(commit_ids))
        # Git prints each commit's id on a line of its own, and then its patch. The split keeps the ids.
        _, *ids_and_patches = re.split(_COMMIT_ID_LINE, output)
        ids, patches = ids_and_patches[::2], ids_and_patches[1::2]
        return dict(zip(ids, patches, strict=True))

    def trailers(self, key: str, tip: str, bases: Sequence[str]) -> list[str]:
        """Return the values of the trailer `key` in the commits after `bases`, up to `tip`.

        Git reads trailers only in a message's last paragraph. We read every line, since squashing commits
        moves their trailers into the middle of the message.
        """
        values = []
        for line in self._text("log", "--format=%B", tip, "--not", *bases, "--").splitlines():
            name, _, value = line.strip().partition(":")
            if name.lower() == key.lower():
                values.append(value.strip())
        return values

    # Files

    def working_files(self) -> list[str]:
        """Return the tracked files, and the untracked ones that are not ignored."""
        names = self._fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return list(dict.fromkeys(names))  # a file with a conflict is listed once for each side

    def files(self, revision: str | None) -> list[str]:
        if revision is None:
            return self._fields("ls-files", "-z")
        return self._fields("ls-tree", "-r", "-z", "--name-only", revision)

    def has(self, revision: str, path: str) -> bool:
        """Tell whether `path` exists in a revision."""
        return bool(self._text("rev-parse", "-q", "--verify", f"{revision}:{path}", ok=_FOUND_OR_NOT))

    def is_ignored(self, path: str) -> bool:
        """Tell whether git ignores a path. A tracked file is never ignored."""
        pathspec = os.fsencode(f"./{path}\0")  # with `./`, a leading colon is not pathspec magic
        return bool(self._run("check-ignore", "-z", "--stdin", stdin=pathspec, ok=_YES_OR_NO))

    def diff(self, base: str, target: str | None) -> list[DiffEntry]:
        """Return the files that differ between two revisions, with renames detected."""
        options = ("-z", "-M", "--ignore-submodules=none")
        if target:
            return _parse_raw_diff(self._fields("diff-tree", *options, "-r", base, target, "--"))
        return _parse_raw_diff(self._fields("diff-index", *options, "--cached", base, "--"))

    def versions(self, path: str, commits: Sequence[str]) -> list[str]:
        """Return the different texts that a file has in the given commits."""
        blob_ids = self.blob_ids([f"{commit}:{path}" for commit in commits]).values()
        text_of_blob = self.texts(blob_ids)  # equal contents have the same id, so each appears once
        return list(text_of_blob.values())

    def blob_ids(self, objects: Sequence[str]) -> dict[str, str]:
        """Return the blob id of each `revision:path` that exists."""
        names = [name for name in objects if "\n" not in name]  # git reads one name on each line
        # For each name git prints the line "<id> <type> <size>", or "<name> missing".
        output = self._text("cat-file", "--batch-check", stdin=_as_lines(names))
        ids = {}
        for name, line in zip(names, output.split("\n"), strict=False):
            match line.split():
                case [blob_id, "blob", _size]:
                    ids[name] = blob_id
        return ids

    def texts(self, objects: Iterable[str]) -> dict[str, str]:
        """Return the text of each blob id or `revision:path`, from one git process.

        A binary or very large file gets the stand-in `files.BINARY` or `files.OVERSIZE` as its text.
        Raise UserError if an object is missing.
        """
        names = list(dict.fromkeys(objects))
        if not names:
            return {}
        # For each name git prints "<id> <type> <size>\n<content>\n", or "<name> missing\n".
        output = self._run("cat-file", "--batch", stdin=_as_lines(names))
        texts = {}
        header_start = 0
        for name in names:
            content_start = output.index(b"\n", header_start) + 1
            size_or_missing = output[header_start:content_start].split()[-1]
            if not size_or_missing.isdigit():
                raise UserError(f"git lacks the object {name}. Run `git fetch`, or `git fsck` if it is lost.")
            size = int(size_or_missing)
            # Do not copy all of a huge file: one byte over the limit makes `source_text` return OVERSIZE.
            bytes_to_copy = min(size, MAX_FILE_BYTES + 1)
            texts[name] = source_text(output[content_start : content_start + bytes_to_copy])
            header_start = content_start + size + len(b"\n")
        return texts

    def grep(self, revision: str | None, words: Iterable[str], pathspecs: Sequence[str]) -> dict[str, str]:
        """Return the text of each file that matches `pathspecs` and contains one of the words, by path."""
        # List only names (-l), skip binary files (-I), and read literal words (-F) from stdin (-f -).
        command = ("grep", "-z", "-l", "-I", "-F", "-f", "-", revision or "--cached", "--", *pathspecs)
        names = self._fields(*command, stdin="\n".join(words).encode(), ok=_YES_OR_NO)
        names = [name for name in names if "\n" not in name]  # `texts` sends one name on each line
        if revision:
            prefix = f"{revision}:"  # git grep has already put this before each path
        else:
            prefix = ":0:"  # `:0:<path>` is git's name for a file in the index
            names = [prefix + name for name in names]
        return {name.removeprefix(prefix): text for name, text in self.texts(sorted(names)).items()}

    # A scratch index. The methods below `scratch` write, so call them only on the result of `scratch`.

    def scratch(self, folder: str) -> "Git":
        """Return a `Git` for this repository that has its own copy of the index.

        That copy and any new objects are written to `folder`, never to `.git`.
        """
        import shutil  # noqa: PLC0415 (slow to import, and most hook calls need no scratch index)

        objects = os.path.join(folder, "objects")
        os.makedirs(objects, exist_ok=True)
        index = os.path.join(folder, "index")
        real_index = self.path("index")
        if os.path.exists(real_index):
            # Keep the modification time, which git uses to tell which entries of the index may be stale.
            shutil.copy2(real_index, index)
        real_objects = self.path("objects").replace("\\", "/")  # in quotes, a backslash would be an escape
        env = {
            "GIT_INDEX_FILE": index,
            "GIT_OBJECT_DIRECTORY": objects,
            # Existing objects are still read from the repository. The quotes are for a colon in the path,
            # which would otherwise separate two paths.
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{real_objects}"',
        }
        return Git(self.root, env)

    def stage_working_tree(self) -> None:
        """Make the index equal the working tree, except for nested repositories and oversize files."""
        to_stage = []
        for name in self._fields("ls-files", "-z", "--modified", "--others", "--exclude-standard"):
            path = os.path.join(self.root, name)
            is_nested_repository = name.endswith("/")
            is_oversize = os.path.isfile(path) and os.path.getsize(path) > MAX_FILE_BYTES
            if not is_nested_repository and not is_oversize:
                to_stage.append(name)
        if to_stage:
            names = os.fsencode("\0".join(to_stage) + "\0")
            self._run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=names)

    def add(self, directory: str, *arguments: str) -> None:
        """Run `git add` from `directory`."""
        self._run("-C", directory, "add", *arguments)

    def read_tree(self, revision: str) -> None:
        """Make the index equal a revision."""
        self._run("read-tree", "--reset", revision)

    def write_tree(self) -> str:
        """Return the id of a tree that equals the index."""
        return self._text("write-tree")

    def commit_index(self, parents: Sequence[str], message: str) -> str:
        """Commit the index without moving any branch, and return the commit's id."""
        args = ["-c", "user.name=tacitlint", "-c", "user.email=tacitlint@localhost"]
        args += ["commit-tree", "--no-gpg-sign"]
        for parent in parents:
            if self.resolve_commit(parent):  # a first commit's "parent" is the empty tree
                args += ["-p", parent]
        return self._text(*args, self.write_tree(), stdin=message.encode("utf-8", "replace"))


def _subcommand(args: Sequence[str]) -> str:
    """Return the git subcommand in `args`, such as "add".

    It is the first argument that starts with a letter, unlike an option or the `/path` after `-C`, and has
    no `=`, unlike the `name=value` after `-c`.
    """
    return next(word for word in args if word[0].isalpha() and "=" not in word)


def _as_lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))


def _parse_commit(record: str) -> Commit:
    header, _, subject = record.partition("\n")
    commit_id, author_time, *parents = header.split()
    return Commit(commit_id, parents, subject, int(author_time))


def _parse_raw_diff(fields: Iterable[str]) -> list[DiffEntry]:
    """Parse git's raw diff format: a header and a path for each file, and a second path for a rename."""
    entries = []
    remaining = iter(fields)
    for header in remaining:
        old_mode, new_mode, old_blob, new_blob, status = header.removeprefix(":").split()
        former_path = next(remaining)
        is_renamed = status.startswith("R")  # followed by the similarity, as in "R95"
        path = next(remaining) if is_renamed else former_path
        if status == "U":  # unmerged
            raise UserError(f"{path} has unresolved conflicts. Resolve them and `git add` it.")
        before, after = _side(old_mode, old_blob), _side(new_mode, new_blob)
        entries.append(DiffEntry(path, former_path, before, after))
    return entries


def _side(mode: str, blob: str) -> str | None:
    """Return the `before` or `after` value of a `DiffEntry`, given that side's file mode and blob id."""
    if mode == _ABSENT_MODE:
        return None
    return blob if mode.startswith(_REGULAR_FILE_MODE_PREFIX) else ""


def _parse_hunks(patch: str) -> list[Hunk]:
    """Parse one commit's patch.

    Each file has a header that goes from a line `diff --git …` to a line `+++ <path>`. Each of its hunks
    then starts with a line `@@ <line numbers> @@`.
    """
    hunks = []
    _, *file_patches = patch.split("\ndiff --git ")
    for file_patch in file_patches:
        file_header, *hunk_texts = file_patch.split("\n@@")
        _, _, written_path = file_header.rpartition("\n+++ ")
        path = written_path.rstrip("\t")  # git puts a tab after a name with a space
        for hunk_text in hunk_texts:
            _line_numbers, *lines = hunk_text.split("\n")
            removed = [line[1:] for line in lines if line.startswith("-")]
            added = [line[1:] for line in lines if line.startswith("+")]
            hunks.append(Hunk(path, removed, added))
    return hunks
