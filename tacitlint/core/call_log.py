"""The log of when a session's tool calls began and ended, and where. It holds no command and no text.

The Stop gate compares it with the times at which files changed. The hook's fast path writes to it, so this
module imports next to nothing.
"""

import os
import time
from itertools import pairwise

from tacitlint.core import home, roots

# The kinds of entry, and what `path` is for each.
EDIT = "edit"  # a tool begins to change one file: that file
SHELL = "shell"  # a tool begins that may change any file: the root of a worktree that it works in
READ = "read"  # a tool that changes nothing
END = "end"  # a call has ended: for a shell call, the root of a worktree that it worked in
BACKGROUND = "background"  # a call has returned, but its command goes on running
PROMPT = "prompt"  # the user has written a message
REVIEW = "review"  # the Stop gate has reviewed the calls so far

_MAX_NAMED_PATHS = 30
_MAX_PATH_LENGTH = 300
_WORDS_BEFORE_A_FOLDER = ("cd", "pushd", "-C")
_SHELL_PUNCTUATION_TO_SPACE = str.maketrans("<>|;&()=", " " * 8, "'\"")  # and quotes are dropped


def log_file(session_id: str) -> str:
    return os.path.join(home.session_folder(session_id), "calls")


def append(session_id: str, kind: str, call_id: str = "", path: str = "", seconds_ago: float = 0) -> None:
    """Add an entry to a session's log. Raise OSError if that fails, as when the session has no folder yet.

    `seconds_ago` backdates the entry, for a call whose start or end the hook learns of only afterwards.
    """
    time_ns = time.time_ns() - int(seconds_ago * 1e9)
    # The edit is about to overwrite the file's change time, so keep the old time in the log.
    last_change = change_time(path) if kind == EDIT else 0
    hex_path = os.fsencode(path).hex()  # a plain path could contain a space or a line end
    fields = f"{kind} {time_ns} {home.checksum(call_id)} {last_change} {hex_path}"
    # A write may be cut short. So each entry starts its own line, and ends in "." to show that it is complete.
    entry = f"\n{fields}."
    with open(log_file(session_id), "ab", buffering=0, opener=_open_privately) as log:
        log.write(entry.encode())  # one write, so that parallel hooks do not interleave


def _open_privately(path: str, flags: int) -> int:
    """An opener for `open` that creates a file for its owner only. `flags` select binary mode on Windows."""
    return os.open(path, flags, 0o600)


def call_id(agents_id: object, tool_input: object) -> str:
    """Return the id that pairs a call's start with its end: the agent's, or if it gives none, the call's input."""
    return str(agents_id or ascii(tool_input))


def change_time(path: str) -> int:
    """Return when a file or folder was last changed, in nanoseconds since the epoch; 0 if there is none."""
    try:
        status = os.lstat(path)
    except OSError:
        return 0
    return status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns  # on Windows, ctime is the creation


def worktrees_named(line: str, cwd: str) -> set[str]:
    """Return the roots of the worktrees that a shell line may change: `cwd`'s, and those of the paths in it.

    The line is not parsed, so a word only has to look like a path. An extra root in the result does no harm.
    """
    words = line.translate(_SHELL_PUNCTUATION_TO_SPACE).split()
    # A quoted path may contain spaces. After a split at the quotes, the parts at odd indexes are the quoted ones.
    quoted = line.split("'")[1::2] + line.split('"')[1::2]
    paths = [word for word in quoted + words if _looks_like_path(word)][:_MAX_NAMED_PATHS]
    paths += [word for previous, word in pairwise(words) if previous in _WORDS_BEFORE_A_FOLDER]
    possible_roots = {
        roots.find_root(os.path.join(cwd, roots.native_path(path)))
        for path in {".", *paths}
        if "\0" not in path  # `os.path` would raise
    }
    # `find_root` also gives a folder for a path outside git, which is no worktree.
    return {root for root in possible_roots if os.path.exists(os.path.join(root, ".git"))}


def _looks_like_path(word: str) -> bool:
    return len(word) < _MAX_PATH_LENGTH and ("/" in word or "\\" in word)
