"""Where the CLI keeps its settings and sessions."""

import glob
import os


def home() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")


def transcript(session_id: str) -> str:
    """Return the path of a main session's transcript, which also holds the work of its subagents."""
    return os.path.join(home(), "session-state", session_id, "events.jsonl")


def all_transcripts() -> list[str]:
    return glob.glob(os.path.join(glob.escape(home()), "session-state", "*", "events.jsonl"))
