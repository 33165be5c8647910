"""Where Gemini CLI keeps its files. tacitlint never writes to those in the user's home.

For each folder in which it is launched, Gemini CLI makes a "project folder" in `~/.gemini/tmp/`. That is where
it keeps the transcripts and notes.
"""

import os

from tacitlint.core import files

SETTINGS_FILE = ".gemini/settings.json"  # in a project
_OWNER_FILE = ".project_root"  # in a project folder; it holds the path in which Gemini CLI was launched


def config_path(*parts: str) -> str:
    """Return a path within Gemini CLI's configuration folder."""
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    return os.path.join(home, ".gemini", *parts)


def project_folders() -> list[str]:
    """Return the project folders in `~/.gemini/tmp/`."""
    try:
        paths = [entry.path for entry in os.scandir(config_path("tmp"))]
    except OSError:  # Gemini CLI is not used here
        return []
    return sorted(path for path in paths if os.path.isfile(os.path.join(path, _OWNER_FILE)))


def launch_folder(project_folder: str) -> str:
    """Return the folder in which a project folder's sessions were launched, or "" if it is not recorded."""
    return files.read_text(os.path.join(project_folder, _OWNER_FILE)).strip()


def notes_folder(root: str) -> str | None:
    """Return the folder of Gemini CLI's notes on a project, or None if it was never launched there."""
    for folder in project_folders():
        if os.path.normcase(launch_folder(folder)) == os.path.normcase(root):
            return os.path.join(folder, "memory")
    return None
