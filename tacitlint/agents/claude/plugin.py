"""Find the copy of our plugin that Claude Code runs in a project."""

import os
from typing import NamedTuple

from tacitlint.agents.claude import folders, settings
from tacitlint.core.project import Project
from tacitlint.install import json_file
from tacitlint.install.json_text import JsonObject


class Plugin(NamedTuple):
    root: str  # the folder from which Claude Code runs the plugin
    data_folder: str


def find_enabled(project: Project) -> Plugin | None:
    """Return the folders of our plugin, or None unless it is installed for this project and enabled."""
    enabled_by_id: dict[str, object] = {}
    for file_settings in settings.read_all(project).values():  # a later file overrides an earlier one
        enabled_by_id.update(file_settings.get("enabledPlugins", {}))

    installations_by_id = _read_registry("installed_plugins.json").get("plugins", {})
    for plugin_id, installations in installations_by_id.items():  # an id is `<name>@<marketplace>`
        if not plugin_id.startswith("tacitlint@") or not enabled_by_id.get(plugin_id):
            continue
        if installation := _installation_for(project, installations):
            data_folder = folders.config_path("plugins", "data", plugin_id.replace("@", "-"))
            root = _local_marketplace_folder(plugin_id) or installation["installPath"]
            return Plugin(root, data_folder)
    return None


def _installation_for(project: Project, installations: list[JsonObject]) -> JsonObject | None:
    """Return the plugin's installation for this project, or else its user-wide installation, or else None."""
    roots = {os.path.realpath(project.root), os.path.realpath(project.main_root)}
    for installation in installations:
        if "projectPath" in installation and os.path.realpath(installation["projectPath"]) in roots:
            return installation
    user_wide = [installation for installation in installations if "projectPath" not in installation]
    return user_wide[0] if user_wide else None


def _local_marketplace_folder(plugin_id: str) -> str | None:
    """Return the folder of the plugin's marketplace, or None unless that is a local folder with our plugin.

    Claude Code runs the plugin from such a folder, and not from its installed copy.
    """
    _, _, marketplace = plugin_id.partition("@")
    match _read_registry("known_marketplaces.json").get(marketplace):
        case {"source": {"source": "directory", "path": str(folder)}}:
            has_our_plugin = os.path.exists(os.path.join(folder, "hooks", "launch.sh"))
            return folder if has_our_plugin else None
    return None


def _read_registry(name: str) -> JsonObject:
    """Return the content of one of the JSON files in which Claude Code lists its plugins and marketplaces."""
    return json_file.read(folders.config_path("plugins", name)).value
