"""Tell whether Copilot CLI trusts a project. It runs the project's hooks only if it does."""

import os

from tacitlint.agents.copilot import folders, settings
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to


def is_untrusted(project: Project) -> bool:
    """Return True if the CLI has run on this machine, and trusts neither the project nor a folder above it."""
    config_file = folders.config_path("config.json")
    if not os.path.isfile(config_file):  # perhaps only a teammate uses the CLI, or this user has VS Code
        return False
    trusted_folders = settings.read_or_empty(config_file).get("trustedFolders") or []
    roots = (project.root, project.main_root)  # a linked worktree is trusted if the main worktree is
    return not any(
        relative_to(os.path.realpath(str(folder)), root) for folder in trusted_folders for root in roots
    )
