"""What `doctor` verifies for Claude Code: that our hooks, from the settings or the plugin, refuse a bad Write."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tacitlint.agents.claude import folders, settings
from tacitlint.agents.claude.hook_events import BEFORE_EDIT
from tacitlint.agents.claude.settings import LOCAL_FILE, SHARED_FILE, JsonObject
from tacitlint.core.project import Project
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.probe import BAD_TEXT, Probe

_PLUGIN_COMMAND = 'sh "$CLAUDE_PLUGIN_ROOT/hooks/launch.sh"'


class _Plugin(NamedTuple):
    root: str  # the folder from which Claude Code runs the plugin
    data_folder: str


def diagnose(project: Project, probe: Probe) -> Iterator[Diagnosis]:
    """Report the settings that switch hooks off, and whether our hooks are installed and refuse a bad Write.

    `probe` is a scratch repository with one check, which forbids `BAD_TEXT`.
    """
    settings_by_file = _read_all_settings(project)
    for file, file_settings in settings_by_file.items():
        if file_settings.get("disableAllHooks"):
            remedy = f"remove `disableAllHooks` from {file}"
            yield Diagnosis(Status.FAILED, f"{file} switches every hook off.", remedy)

    plugin = _find_enabled_plugin(settings_by_file.values())
    is_in_shared_file = _has_working_hooks(settings_by_file[SHARED_FILE])
    is_in_local_file = _has_working_hooks(settings_by_file[LOCAL_FILE])
    if plugin:
        yield _probe_plugin(project, probe, plugin)
    if is_in_shared_file or is_in_local_file:
        yield _probe_settings_hook(project, probe)

    if plugin or is_in_local_file:  # each of these applies wherever Claude Code is launched
        return
    if is_in_shared_file:
        text = f"A launch from a subfolder skips {SHARED_FILE}, and {LOCAL_FILE} has no hooks."
        yield Diagnosis(Status.WARNING, text, RUN_INIT)
    else:
        text = f"Claude Code's hooks in {SHARED_FILE} are missing or out of date."
        yield Diagnosis(Status.FAILED, text, RUN_INIT)


def _has_working_hooks(file_settings: JsonObject) -> bool:
    """Return whether settings have our hooks for every tool that the agent can use on this machine."""
    if settings.lacks_only_powershell(file_settings):  # as an earlier release installed them
        has_powershell = shutil.which("pwsh") or shutil.which("powershell")
        return not has_powershell
    return settings.has_current_hooks(file_settings)


def _read_all_settings(project: Project) -> dict[str, JsonObject]:
    """Return the settings that apply to the project, by the name of their file. Later ones take precedence."""
    return {
        "~/.claude/settings.json": settings.read(folders.config_path("settings.json")),
        SHARED_FILE: settings.read(project.path(SHARED_FILE)),
        LOCAL_FILE: settings.read(project.path(LOCAL_FILE)),
    }


def _find_enabled_plugin(all_settings: Iterable[JsonObject]) -> _Plugin | None:
    """Return the folders of our plugin, or None unless it is installed and enabled."""
    enabled_by_id: dict[str, object] = {}
    for file_settings in all_settings:  # a later file overrides an earlier one
        enabled_by_id.update(file_settings.get("enabledPlugins", {}))

    registry = settings.read(folders.config_path("plugins", "installed_plugins.json"))
    for plugin_id, installations in registry.get("plugins", {}).items():  # an id is `<name>@<marketplace>`
        if plugin_id.startswith("tacitlint@") and enabled_by_id.get(plugin_id) and installations:
            data_folder = folders.config_path("plugins", "data", plugin_id.replace("@", "-"))
            root = _local_marketplace_folder(plugin_id) or installations[0]["installPath"]
            return _Plugin(root=root, data_folder=data_folder)
    return None


def _local_marketplace_folder(plugin_id: str) -> str | None:
    """Return the folder of the plugin's marketplace, or None unless that is a local folder with our plugin.

    Claude Code runs the plugin from such a folder, and not from its installed copy.
    """
    _, _, marketplace = plugin_id.partition("@")
    match settings.read(folders.config_path("plugins", "known_marketplaces.json")).get(marketplace):
        case {"source": {"source": "directory", "path": str(folder)}}:
            has_our_plugin = os.path.exists(os.path.join(folder, "hooks", "launch.sh"))
            return folder if has_our_plugin else None
    return None


def _probe_plugin(project: Project, probe: Probe, plugin: _Plugin) -> Diagnosis:
    """Diagnose the plugin's hook, with the variables that Claude Code would set in the real project."""
    env = {
        "CLAUDE_PROJECT_DIR": project.root,
        "CLAUDE_PLUGIN_ROOT": plugin.root,
        "CLAUDE_PLUGIN_DATA": plugin.data_folder,
    }
    return _send_bad_write(probe, "Claude Code's plugin", _PLUGIN_COMMAND, env)


def _probe_settings_hook(project: Project, probe: Probe) -> Diagnosis:
    """Diagnose the hook command that `init` puts in the settings."""
    env = {"CLAUDE_PROJECT_DIR": project.root}  # the command looks for tacitlint in this project's git folder
    return _send_bad_write(probe, "Claude Code's hook", settings.hook_command(BEFORE_EDIT), env)


def _send_bad_write(probe: Probe, gate: str, command: str, env: dict[str, str]) -> Diagnosis:
    """Give the hook `command` a Write that it must refuse. `gate` names the hook in the diagnosis."""
    payload = {
        "hook_event_name": BEFORE_EDIT.name,
        # Each gate gets its own session, since within one session only the first of them would answer.
        "session_id": gate,
        "tool_name": "Write",
        # A new file, since only a new finding is refused.
        "tool_input": {"file_path": os.path.join(probe.root, "b.txt"), "content": BAD_TEXT},
    }
    return probe.send(gate, command, stdin=json.dumps(payload), env=env)
