"""Claude Code's own folders, which are only read."""

import json
import os
import re

from tacitlint.core import files


def config(*parts: str) -> str:
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"), *parts)


def project_folder(root: str) -> str:
    return config("projects", re.sub(r"[^A-Za-z0-9]", "-", root))


def auto_memory(root: str) -> str:
    """Only the user's own settings may move it: a repository must not choose what is read."""
    try:
        return os.path.expanduser(
            str(json.loads(files.read_text(config("settings.json")))["autoMemoryDirectory"])
        )
    except (OSError, ValueError, LookupError, TypeError):
        return os.path.join(project_folder(root), "memory")
