"""The state of one agent session, kept in the user's folder between calls of the hook.

The Stop gate reviews the session's work when the agent ends its turn. It "sends back" a problem by refusing to
let the turn end, and telling the agent to fix the problem.

Write errors are ignored: a full disk loses the state, but never stops a gate.
"""

import os
import pickle
import time
from contextlib import suppress
from typing import Generic, NamedTuple, TypeVar

from tacitlint.core import call_log, claims, files, home
from tacitlint.core.units import SECONDS_PER_DAY

Value = TypeVar("Value")

_KEPT_SECONDS = 30 * SECONDS_PER_DAY


class KnownFinding(NamedTuple):
    """A finding as a baseline keeps it, without any text of the file."""

    check: str
    path: str
    line: int
    column: int
    code_checksum: str  # of the finding's `identity`


class Baseline(NamedTuple):
    """The state of a worktree before the session's work. The Stop gate reports only what is new since then."""

    time: int  # in nanoseconds since the epoch
    head: str  # "" if there was no commit
    other_refs: list[str]  # the commits of the latest branches, tags and stashes
    # The other fields are about the uncommitted files that a check covers, and the checks and settings.
    stamps: dict[str, files.Stamp | None]  # by path; None for a deleted file
    checksums: dict[str, str]  # by path, of the content of those that were read
    findings: list[KnownFinding]  # those that were new since `head`
    unchecked: set[str]  # the files whose findings are not known, as there were too many or they had no text
    weakened: set[str]  # the checks and settings that were weaker than in `head`
    check_versions: dict[str, str]  # by id, a checksum of each check that ran


class Stored(Generic[Value]):
    """One value of the session's state, pickled in its own file."""

    def __init__(self, path: str, default: Value) -> None:
        self._path = path
        self._default = default

    def exists(self) -> bool:
        return os.path.exists(self._path)

    def load(self) -> Value:
        """Return the saved value, or the default if none can be read."""
        try:
            value: Value = pickle.loads(files.read_bytes(self._path) or b"")
        except Exception:  # missing, cut short, or written by another version
            return self._default
        return value

    def take(self) -> Value:
        """Return what `load` would, and delete the saved value."""
        value = self.load()
        with suppress(OSError):
            os.unlink(self._path)
        return value

    def save(self, value: Value) -> None:
        with suppress(OSError):
            _make_private_folder(os.path.dirname(self._path))
            files.write_bytes(self._path, pickle.dumps(value), mode=files.PRIVATE, durable=False)


class Flag:
    """One boolean of the session's state. It is true once its file exists."""

    def __init__(self, path: str) -> None:
        self._path = path

    def is_set(self) -> bool:
        return os.path.exists(self._path)

    def set_if_unset(self) -> bool:
        """Set the flag. Return True only if this call set it, so that among concurrent hooks only one gets True.

        Also return False if the flag cannot be written. Otherwise a message that is meant to be shown once
        would be shown at every call.
        """
        try:
            _make_private_folder(os.path.dirname(self._path))
            # With O_EXCL, this fails if the file exists.
            os.close(os.open(self._path, os.O_CREAT | os.O_EXCL, mode=files.PRIVATE))
        except OSError:
            return False
        return True


class KeySet:
    """A set of keys in the session's state, which only grows. It is a file with a key on each line."""

    def __init__(self, path: str) -> None:
        self._path = path

    def load(self) -> set[str]:
        return set(files.read_text(self._path).split())

    def add(self, keys: list[str]) -> None:
        """Add keys that hold no white space. They are appended, so concurrent hooks lose none."""
        with suppress(OSError):
            _make_private_folder(os.path.dirname(self._path))
            with open(self._path, "ab", buffering=0) as file:
                file.write("".join(f"{key}\n" for key in keys).encode())


class Session:
    """The stored state of one session.

    `subagent_id` is "" for the main agent. Subagents share the session's state, except for the record of what
    is in the context window, since each has its own window.
    """

    def __init__(self, session_id: str, subagent_id: str = "") -> None:
        self._id = session_id
        self._subagent_id = subagent_id
        self._folder = home.session_folder(session_id)

    @property
    def call_log_path(self) -> str:
        return call_log.log_file(self._id)

    @property
    def has_call_log(self) -> bool:
        """True once the session has worked in a project that has opted in."""
        return os.path.exists(self.call_log_path)

    def log(self, kind: str, call_id: str = "", path: str = "", seconds_ago: float = 0) -> None:
        """Add an entry to the session's log of tool calls. The module `call_log` describes its entries."""
        with suppress(OSError):
            _make_private_folder(self._folder)
            call_log.append(self._id, kind, call_id, path, seconds_ago)

    def baseline(self, root: str) -> Stored[Baseline | None]:
        """Return the baseline of the worktree at `root`."""
        return Stored(home.baseline_file(self._id, root), None)

    def all_baselines(self) -> list[Baseline]:
        """Return the baseline of each worktree that has one."""
        baselines = [Stored[Baseline | None](path, default=None).load() for path in self._baseline_files()]
        return [baseline for baseline in baselines if baseline]

    def forget_baselines(self, keep_root: str) -> None:
        """Delete the baselines of all worktrees but one."""
        for path in self._baseline_files():
            if path != home.baseline_file(self._id, keep_root):
                with suppress(OSError):
                    os.unlink(path)

    def _baseline_files(self) -> list[str]:
        try:
            return [entry.path for entry in os.scandir(home.baselines_folder(self._id))]
        except OSError:  # no baseline has been saved yet
            return []

    def texts_before_edits(self, root: str) -> Stored[dict[str, str]]:
        """Return the text that each recently edited file had before the session's first edit, by path."""
        return Stored(os.path.join(self._folder, "texts", home.checksum(root)), {})

    def forget_texts_before_edits(self) -> None:
        _empty_folder(os.path.join(self._folder, "texts"))

    def text_asked_about(self, root: str, path: str) -> Stored[str | None]:
        """Return the text that the user was last asked to approve for `path`, a check file or settings file."""
        return Stored(self._path("text asked about", root, path), None)

    def weakening_was_asked_about(self, root: str) -> Flag:
        """Return the flag that the user has been asked about a command that weakens checks, such as `demote`."""
        return Flag(self._path("weakening", root))

    def waiver_was_asked_about(self, root: str, path: str) -> Flag:
        """Return the flag that the user has been asked about an edit that waives a check in this file."""
        return Flag(self._path("waiver", root, path))

    def weakening_was_sent_back(self, root: str, path: str) -> Flag:
        """Return the flag that the Stop gate has already told the agent to restore this weakened file."""
        return Flag(self._path("weakening", root, path))

    def finding_was_sent_back(self, check: str, path: str, identity: str, occurrence: int) -> Flag:
        """Return the flag that the Stop gate has already told the agent to fix this finding.

        `identity` is the matched code without its layout. `occurrence` counts from 1, and tells apart
        findings with the same check, path and identity.
        """
        return Flag(self._path("finding", check, path, identity, occurrence))

    def advice_was_shown(self, root: str, topic: str) -> Flag:
        """Return the flag that the advice on `topic` is already in the agent's context window."""
        return Flag(home.context_file(self._id, self._subagent_id, root, topic))

    def settled_scopes(self, root: str, action: str) -> KeySet:
        """Return the keys of the scopes whose lessons are not to be offered again at an `action`.

        A scope is the set of files that a lesson is about. `action` is "read" or "edit". A scope's lessons are
        offered only at the first read and the first edit of one of its files.
        """
        return KeySet(home.context_file(self._id, self._subagent_id, root, "settled scopes", action))

    def lesson_relevance(self) -> Stored[dict[str, float]]:
        """Return each lesson's best search score against the user's prompts, by the lesson's key."""
        main_agent = ""  # subagents work on the same prompts, so they share the main agent's scores
        return Stored(home.context_file(self._id, main_agent, "lesson relevance"), {})

    def prompt_count(self) -> Stored[int]:
        """Return how many prompts of the user are in the agent's context."""
        return Stored(home.context_file(self._id, self._subagent_id, "prompt count"), 0)

    def forget_context(self) -> None:
        """Delete the record of what is in the context windows. Call this after the agent compacts its context."""
        _empty_folder(home.context_folder(self._id))

    def held_context(self) -> Stored[list[str]]:
        """Return the text for the model that is held until the hook gets an event whose reply can carry it."""
        return Stored(home.held_context_file(self._id, self._subagent_id), [])

    def calls_awaiting_approval(self) -> Stored[set[str]]:
        """Return the checksums of the calls that the agent was told to ask the user about in this turn."""
        return Stored(self._path("calls awaiting approval"), set())

    def approved_calls(self) -> Stored[set[str]]:
        """Return the checksums of the calls that the user approved at the start of this turn."""
        return Stored(self._path("approved calls"), set())

    def was_sent_back(self) -> Stored[bool]:
        """Return whether the agent is still working because the Stop gate refused to let its turn end."""
        return Stored(self._path("sent back", self._subagent_id), False)

    def main_session(self) -> Stored[str]:
        """Return the id of the user's session if this session is a subagent's, and otherwise an empty string."""
        return Stored(self._path("main session"), "")

    def claim(self, event: str, claimant: str) -> bool:
        """Return True if the run of the hook named `claimant` should handle `event`.

        Several settings files may each start the hook for the same event. The first run to claim it handles it.
        """
        return claims.claim(self._id, event, claimant)

    def _path(self, *key: str | int) -> str:
        """Return the path in the session's folder for `key`. Its name is a checksum of the key."""
        return os.path.join(self._folder, home.checksum(ascii(key)))


def expired_session_folders() -> list[str]:
    """Return the sessions' folders in which no entry was added, replaced or removed for `_KEPT_SECONDS`."""
    folder = home.path("sessions")
    if not os.path.isdir(folder):
        return []
    oldest_kept = time.time() - _KEPT_SECONDS
    return [entry.path for entry in os.scandir(folder) if entry.stat().st_mtime < oldest_kept]


def _empty_folder(folder: str) -> None:
    with suppress(OSError):
        for name in os.listdir(folder):
            files.remove(os.path.join(folder, name))


def _make_private_folder(folder: str) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=True)
