"""Tell whether Gemini CLI trusts a folder. It reads a project's settings only if it does."""

import os

from tacitlint.agents.gemini import folders
from tacitlint.core.roots import relative_to
from tacitlint.install import json_file


def is_trusted(folder: str, is_trust_required: bool) -> bool | None:
    """Return whether Gemini CLI trusts a folder, or None if the user has not decided yet.

    The environment decides first. Then every folder is trusted if no trust is required. Otherwise the rule in
    `trustedFolders.json` with the longest path decides, among those that cover the folder.
    """
    trust_variable = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if trust_variable == "false" or os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return False
    if trust_variable == "true" or not is_trust_required:
        return True
    usual_file = folders.config_path("trustedFolders.json")
    rules_file = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or usual_file
    level_by_path = json_file.read(rules_file).value
    rule_paths = [path for path, level in level_by_path.items() if _covers(path, level, folder)]
    if not rule_paths:
        return None
    most_specific_path = max(rule_paths, key=len)
    return level_by_path[most_specific_path] in ("TRUST_FOLDER", "TRUST_PARENT")


def _covers(rule_path: str, level: str, folder: str) -> bool:
    """Return True if `folder` is in or below the rule's path, or for TRUST_PARENT, that path's parent."""
    top = os.path.dirname(rule_path) if level == "TRUST_PARENT" else rule_path
    return relative_to(os.path.realpath(top), folder) is not None
