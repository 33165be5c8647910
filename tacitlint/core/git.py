"""Every call to git."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tacitlint.core import progress
from tacitlint.core.errors import UserError
from tacitlint.core.files import MAX_FILE_BYTES, append_line, read_text, source_text

_REGULAR_FILE = "100"  # the start of its mode; links and submodules have others


class Entry(NamedTuple):
    """One file of a diff. A side is a blob id, "" for a link or submodule, or None if absent."""

    path: str
    former_path: str
    before: str | None
    after: str | None


class Commit(NamedTuple):
    id: str
    parents: list[str]
    subject: str
    time: int  # when it was written


class Hunk(NamedTuple):
    path: str
    removed: list[str]
    added: list[str]


class Git:
    """Wherever a revision may be None, None means the index."""

    def __init__(self, root: str, env: dict[str, str] | None = None) -> None:
        self.root = root
        # No optional locks: a hook must never make the user's own git command fail.
        self.env = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C", **(env or {})}

    def _run(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> bytes:
        import subprocess

        try:
            done = subprocess.run(
                ["git", *args], cwd=self.root, env=self.env, input=stdin, capture_output=True
            )
        except FileNotFoundError as error:
            raise UserError("git is not on PATH. Install it.") from error
        if done.returncode not in ok:
            verb = next(word for word in args if word[0].isalpha() and "=" not in word)
            raise UserError(f"git {verb} failed: {done.stderr.decode('utf-8', 'replace').strip()}")
        return done.stdout

    def _text(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> str:
        return self._run(*args, stdin=stdin, ok=ok).decode("utf-8", "replace").strip()

    def _names(self, *args: str, stdin: bytes = b"", ok: Sequence[int] = (0,)) -> list[str]:
        return os.fsdecode(self._run(*args, stdin=stdin, ok=ok)).split("\0")[:-1]

    def init(self) -> None:
        self._run("init", "--quiet", "--template=")

    def path(self, name: str) -> str:
        """Where git keeps `name`, such as "hooks" or "index"."""
        return os.path.normpath(os.path.join(self.root, self._text("rev-parse", "--git-path", name)))

    def config(self, name: str) -> str:
        return self._text("config", "--get", name, ok=(0, 1))

    def commit(self, revision: str) -> str | None:
        args = ("rev-parse", "-q", "--verify", "--end-of-options", revision + "^{commit}")
        found = self._text(*args, ok=(0, 1, 128))
        return found if found.isalnum() else None  # a range gives several

    def empty_tree(self) -> str:
        return self._text("hash-object", "-t", "tree", "--stdin")

    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    def merge_bases(self, one: str, other: str) -> list[str]:
        return self._text("merge-base", "--all", one, other, ok=(0, 1)).split()

    def next_parents(self) -> list[str]:
        """The parents of the commit that would be made now; the empty tree before the first."""
        parents = [self.commit("HEAD") or self.empty_tree()]
        # A merge with no conflict runs its hook before MERGE_HEAD exists, and names its heads only here.
        merging = [name.removeprefix("GITHEAD_") for name in self.env if name.startswith("GITHEAD_")]
        return parents + (read_text(self.path("MERGE_HEAD")).split() or merging)

    def _log(self, *args: str, subject: str = "%s") -> list[Commit]:
        lines = self._text("log", "--no-show-signature", "-z", f"--format=%H %at %P%n{subject}", *args, "--")
        records = [record.partition("\n") for record in lines.split("\0") if record]
        return [
            Commit(head.split()[0], head.split()[2:], text, int(head.split()[1])) for head, _, text in records
        ]

    def history(self, count: int, tip: str = "HEAD") -> list[Commit]:
        return self._log(f"--max-count={count}", tip) if self.commit(tip) else []

    def patches(self, count: int) -> Iterator[tuple[Commit, list[Hunk]]]:
        """The latest commits that are no merges, each with the hunks of the files that it modified."""
        import re

        commits = self._log(f"--max-count={count}", "--no-merges", "HEAD") if self.commit("HEAD") else []
        options = (
            "--stdin",
            "-r",
            "-p",
            "-U0",
            "-M",
            "--diff-filter=M",
            "--always",
            "--no-prefix",
            "--no-textconv",
        )
        for start in progress.track(starts := range(0, len(commits), 50), len(starts), "Reading commits"):
            batch = {own.id: own for own in commits[start : start + 50]}
            ids = "".join(f"{name}\n" for name in batch).encode()
            text = self._text("-c", "core.quotePath=false", "diff-tree", *options, stdin=ids)
            parts = re.split(r"(?m)^([0-9a-f]{40,64})$", text)
            yield from (
                (batch[name], _hunks(patch)) for name, patch in zip(parts[1::2], parts[2::2], strict=True)
            )

    def reflog(self) -> list[Commit]:
        """Where HEAD has been, newest first. A subject says how it got there."""
        return self._log("--walk-reflogs", "HEAD", subject="%gs") if self.commit("HEAD") else []

    def branch(self) -> str:
        return self._text("symbolic-ref", "-q", "--short", "HEAD", ok=(0, 1))

    def refs(self, *prefixes: str) -> list[str]:
        return self._text("for-each-ref", "--format=%(refname)", *prefixes).split()

    def tips(self, prefix: str) -> list[str]:
        """The commits of the branches that were changed last."""
        options = ("--count=50", "--sort=-committerdate", "--format=%(objectname)")
        return self._text("for-each-ref", *options, prefix).split()

    def stashes(self) -> list[str]:
        """Their commits, with those that hold untracked files."""
        log = self._log("--walk-reflogs", "refs/stash") if self.commit("refs/stash") else []
        return [name for own in log for name in (own.id, *own.parents[2:])]

    def versions(self, path: str, commits: Sequence[str]) -> list[str]:
        """The different texts that a file has in those commits."""
        blobs = self.blob_ids([f"{commit}:{path}" for commit in commits])
        return list(self.texts(blobs.values()).values())

    def blob_ids(self, objects: Sequence[str]) -> dict[str, str]:
        """Return the blob id of each `revision:path` that exists."""
        names = [name for name in objects if "\n" not in name]
        listed = self._text("cat-file", "--batch-check", stdin=os.fsencode("".join(f"{n}\n" for n in names)))
        rows = zip(names, (line.split() for line in listed.split("\n")), strict=False)
        return {name: row[0] for name, row in rows if len(row) == 3 and row[1] == "blob"}

    def unpushed_bases(self, tip: str, also_pushed: Sequence[str]) -> list[str] | None:
        """The newest commits under `tip` that a remote has; None if `tip` itself is one."""
        listed = self._text("rev-list", "--boundary", tip, "--not", "--remotes", *also_pushed, "--").split()
        boundary = [line[1:] for line in listed if line.startswith("-")]
        if len(boundary) > 1:
            return self._text("merge-base", "--independent", *boundary).split()
        return (boundary or [self.empty_tree()]) if listed else None

    def has(self, revision: str, path: str) -> bool:
        return bool(self._text("rev-parse", "-q", "--verify", f"{revision}:{path}", ok=(0, 1, 128)))

    def trailers(self, key: str, tip: str, bases: Sequence[str]) -> list[str]:
        """The values of one trailer in the commits after `bases`."""
        messages = self._text("log", "--format=%B", tip, "--not", *bases, "--")
        # Not only in the last paragraph, as git has it: a squash buries trailers in the body.
        pairs = (line.strip().partition(":") for line in messages.splitlines())
        return [value.strip() for name, _, value in pairs if name.lower() == key.lower()]

    def working_files(self) -> list[str]:
        """Tracked files, and untracked ones that are not ignored."""
        return list(dict.fromkeys(self._names("ls-files", "-z", "-c", "-o", "--exclude-standard")))

    def files(self, revision: str | None) -> list[str]:
        if revision is None:
            return self._names("ls-files", "-z")
        return self._names("ls-tree", "-r", "-z", "--name-only", revision)

    def is_ignored(self, path: str) -> bool:
        return bool(self._run("check-ignore", "-z", "--stdin", stdin=os.fsencode(f"./{path}\0"), ok=(0, 1)))

    def ask_if_ignored(self, path: str) -> Callable[[], bool]:
        """The same, started now and answered later. For the hook, which `subprocess` would slow by a third."""
        argv = ["git", "-C", self.root, "check-ignore", "-q", "--no-index", f"./{path}"]
        try:
            quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
            child = os.posix_spawnp("git", argv, self.env, file_actions=quiet)
        except (AttributeError, OSError):
            return lambda: self.is_ignored(path)
        return lambda: os.waitpid(child, 0)[1] == 0 and self.is_ignored(path)  # it may be tracked even so

    def exclude(self, path: str) -> None:
        """Have git ignore a file in this clone alone."""
        if not self.is_ignored(path) and f"/{path}" not in read_text(self.path("info/exclude")).splitlines():
            append_line(self.path("info/exclude"), f"/{path}")

    def merge_by_union(self, path: str) -> None:
        """Have git keep the lines of both sides when it merges a file, in this clone alone."""
        attributes, line = self.path("info/attributes"), f"/{path} merge=union"
        if line not in read_text(attributes).splitlines():
            append_line(attributes, line)

    def diff(self, base: str, target: str | None) -> list[Entry]:
        command = ("diff-tree", "-r", base, target) if target else ("diff-index", "--cached", base)
        fields = iter(self._names(command[0], "-z", "-M", "--ignore-submodules=none", *command[1:], "--"))
        entries = []
        for header in fields:
            old_mode, new_mode, old, new, status = header[1:].split()
            former = next(fields)
            path = next(fields) if status[0] == "R" else former
            if status == "U":
                raise UserError(f"{path} has unresolved conflicts. Resolve them and `git add` it.")
            entries.append(Entry(path, former, _side(old_mode, old), _side(new_mode, new)))
        return entries

    def texts(self, objects: Iterable[str]) -> dict[str, str]:
        """The text of each blob id or `revision:path`, from one git process."""
        names = list(dict.fromkeys(objects))
        if not names:
            return {}
        output = self._run("cat-file", "--batch", stdin=os.fsencode("\n".join(names) + "\n"))
        texts, position = {}, 0
        for name in names:
            start = output.index(b"\n", position) + 1
            size = output[position:start].split()[-1]
            if not size.isdigit():
                raise UserError(f"git lacks the object {name}. Run `git fetch`, or `git fsck` if it is lost.")
            texts[name] = source_text(output[start : start + min(int(size), MAX_FILE_BYTES + 1)])
            position = start + int(size) + 1
        return texts

    def grep(self, revision: str | None, words: Iterable[str], pathspecs: Sequence[str]) -> dict[str, str]:
        """The text of the files that hold one of the words."""
        args = ("grep", "-z", "-l", "-I", "-F", "-f", "-", revision or "--cached", "--", *pathspecs)
        found = self._names(*args, stdin="\n".join(words).encode(), ok=(0, 1))
        objects = {name if revision else f":0:{name}" for name in found if "\n" not in name}
        prefix = f"{revision}:" if revision else ":0:"
        return {name.removeprefix(prefix): text for name, text in self.texts(sorted(objects)).items()}

    def scratch(self, folder: str) -> Git:
        """This repository with a copy of its index, writing to `folder` and never to the real one."""
        import shutil

        os.makedirs(objects := os.path.join(folder, "objects"), exist_ok=True)
        index = os.path.join(folder, "index")
        if os.path.exists(real_index := self.path("index")):
            shutil.copy2(real_index, index)
        env = {
            "GIT_INDEX_FILE": index,
            "GIT_OBJECT_DIRECTORY": objects,
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": '"{}"'.format(self.path("objects").replace("\\", "/")),
        }
        return Git(self.root, env)

    def stage_working_tree(self) -> None:
        """Make a scratch index equal the working tree, but for files too large to check."""
        names = self._names("ls-files", "-z", "-m", "-o", "--exclude-standard")
        paths = {name: os.path.join(self.root, name) for name in names if not name.endswith("/")}
        small = [
            name
            for name, path in paths.items()
            if not os.path.isfile(path) or os.path.getsize(path) <= MAX_FILE_BYTES
        ]
        if small:
            args = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
            self._run(*args, stdin=os.fsencode("\0".join(small) + "\0"))

    def add(self, directory: str, *arguments: str) -> None:
        """`git add` as run from `directory`, on a scratch index."""
        self._run("-C", directory, "add", *arguments)

    def read_tree(self, revision: str) -> None:
        self._run("read-tree", "--reset", revision)

    def write_tree(self) -> str:
        return self._text("write-tree")

    def commit_index(self, parents: Sequence[str], message: str) -> str:
        """A commit of a scratch index, which no branch points to."""
        identity = ("-c", "user.name=tacitlint", "-c", "user.email=tacitlint@localhost")
        links = [word for parent in parents if self.commit(parent) for word in ("-p", parent)]
        args = (*identity, "commit-tree", "--no-gpg-sign", *links, self.write_tree())
        return self._text(*args, stdin=message.encode("utf-8", "replace"))


def _side(mode: str, blob: str) -> str | None:
    return None if mode == "000000" else blob if mode.startswith(_REGULAR_FILE) else ""


def _hunks(patch: str) -> list[Hunk]:
    found = []
    for file in patch.split("\ndiff --git ")[1:]:
        header, *hunks = file.split("\n@@")
        path = header.rpartition("\n+++ ")[2].rstrip("\t")
        for lines in (hunk.split("\n")[1:] for hunk in hunks):
            found.append(Hunk(path, *([line[1:] for line in lines if line[:1] == sign] for sign in "-+")))
    return found
