"""Where Codex keeps its files."""

import os

# From a project's root.
FOLDER = ".codex"
HOOKS_FILE = f"{FOLDER}/hooks.json"
CONFIG_FILE = f"{FOLDER}/config.toml"


def home_path(*parts: str) -> str:
    """Return a path in the user's folder of Codex."""
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    return os.path.join(home, *parts)
