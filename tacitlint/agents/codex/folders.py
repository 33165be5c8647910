"""Where Codex keeps its files."""

import os

# From a project's root.
FOLDER = ".codex"
HOOKS_FILE = f"{FOLDER}/hooks.json"
CONFIG_FILE = f"{FOLDER}/config.toml"


def config_path(*parts: str) -> str:
    """Return a path within Codex's configuration folder."""
    folder = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    return os.path.join(folder, *parts)
