"""Where Copilot keeps its files."""

import os

# From a project's root.
HOOKS_FILE = ".github/hooks/tacitlint.json"
# `disableAllHooks` in any of these switches off the hooks of every file.
GENERAL_SETTINGS_FILES = (
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
)


def config_path(*parts: str) -> str:
    """Return a path within the CLI's configuration folder."""
    folder = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
    return os.path.join(folder, *parts)


def transcript(session_id: str) -> str:
    """Return the path of a main session's transcript, which also holds the work of its subagents."""
    return config_path("session-state", session_id, "events.jsonl")
