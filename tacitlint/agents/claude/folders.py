"""Claude Code's folders in the user's home. tacitlint only reads them."""

import json
import os
import re

from tacitlint.core import files


def config_path(*parts: str) -> str:
    """Return a path within Claude Code's configuration folder."""
    folder = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    return os.path.join(folder, *parts)


def project_folder(root: str) -> str:
    """Return the folder for the sessions that were launched in `root`: `projects/-a-b` for `/a/b`."""
    return config_path("projects", re.sub(r"[^A-Za-z0-9]", "-", root))


def auto_memory_folder(root: str) -> str:
    """Return the folder of Claude Code's notes on a project.

    `autoMemoryDirectory` is read only from the user's settings, not from the project's, since a repository
    must not choose which files tacitlint reads.
    """
    try:
        settings = json.loads(files.read_text(config_path("settings.json")))
        return os.path.expanduser(str(settings["autoMemoryDirectory"]))
    except (OSError, ValueError, LookupError, TypeError):  # not set or not readable, so use the default
        return os.path.join(project_folder(root), "memory")
