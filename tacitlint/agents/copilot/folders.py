"""Where the CLI keeps its settings and sessions."""

import glob
import os

from tacitlint.core import files

_MAX_CONCURRENT_SESSIONS = 10


def home() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")


def transcript(session_id: str) -> str:
    """Return the path of a main session's transcript, which also holds the work of its subagents."""
    return os.path.join(home(), "session-state", session_id, "events.jsonl")


def all_transcripts() -> list[str]:
    return glob.glob(os.path.join(glob.escape(home()), "session-state", "*", "events.jsonl"))


def main_session(parent_id: str) -> str:
    """Return the main session of a subagent. Its parent may itself be a subagent, which has no folder."""
    if os.path.isdir(os.path.dirname(transcript(parent_id))):
        return parent_id
    latest = sorted(all_transcripts(), key=os.path.getmtime, reverse=True)[:_MAX_CONCURRENT_SESSIONS]
    for path in latest:
        if f'"agentId":"{parent_id}"' in files.read_text(path):
            return os.path.basename(os.path.dirname(path))
    return parent_id
