"""Paths in "the user's folder", by default `~/.local/share/tacitlint`. It holds the user's private state.

The hook's fast path imports this module, so it imports only `os` and `zlib`.
"""

import os
import zlib


def path(*parts: str) -> str:
    """Return a path in the user's folder."""
    data_folder = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    folder = os.environ.get("TACITLINT_HOME") or os.path.join(data_folder, "tacitlint")
    return os.path.join(folder, *parts)


def checksum(text: str | bytes) -> str:
    """Return a short file name that stands for `text`. It is only a checksum, so it cannot hide a secret.

    Stored files are named by this function, so its result for a given text must never change.
    """
    data = text if isinstance(text, bytes) else text.encode("utf-8", "replace")
    # One CRC has only 32 bits, so a second one, of the reversed bytes, makes collisions rarer.
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def session_folder(session_id: str) -> str:
    """Return the folder for the state of one agent session."""
    return path("sessions", checksum(session_id))


def baseline_file(session_id: str, root: str) -> str:
    """Return the file that records the state of the worktree at `root` from before a session's work."""
    return os.path.join(baselines_folder(session_id), checksum(root))


def baselines_folder(session_id: str) -> str:
    return os.path.join(session_folder(session_id), "baselines")


def context_folder(session_id: str) -> str:
    """Return the folder that records what a session's agent and subagents have in their context windows."""
    return os.path.join(session_folder(session_id), "context")


def context_file(session_id: str, subagent_id: str, *topic: str) -> str:
    """Return the file that records one `topic`, such as a shown lesson, for one agent's context window.

    `subagent_id` is "" for the main agent.
    """
    # `ascii` quotes each part, so they cannot run together.
    file_name = checksum(ascii((subagent_id, *topic)))
    return os.path.join(context_folder(session_id), file_name)


def held_context_file(session_id: str, subagent_id: str) -> str:
    """Return the file that holds text for the model until the hook gets an event whose reply can carry it."""
    return os.path.join(session_folder(session_id), "held", checksum(subagent_id))
