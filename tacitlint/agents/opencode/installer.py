"""Install tacitlint's plugin and MCP server for OpenCode."""

import json
import os
from collections.abc import Iterable
from functools import partial

from tacitlint.agents.opencode import doctor, plugin
from tacitlint.agents.opencode.folders import CONFIG_FILES, PLUGIN_FILE
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install import json_file, mcp_server
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.mcp_server import McpFile
from tacitlint.install.plan import Plan, Verb, remove_file
from tacitlint.install.probe import Probe

_MCP_ENTRY = {"type": "local", "command": mcp_server.COMMAND_LINE}
# OpenCode adds this to a config file that lacks it, which would show in `git status`.
_BLANK_CONFIG = {"$schema": "https://opencode.ai/config.json"}


class OpenCodeInstaller:
    """The `AgentInstaller` of OpenCode."""

    skills_folder = ".agents/skills"

    def install(self, project: Project, plan: Plan) -> None:
        if not plugin.is_current(project):
            verb = Verb.UPDATE if has_any(project, PLUGIN_FILE) else Verb.INSTALL
            write = partial(files.write_text, project.path(PLUGIN_FILE), plugin.source())
            plan.add(verb, f"OpenCode's plugin {PLUGIN_FILE}", write, file_to_stage=PLUGIN_FILE)
        config_file = "opencode.jsonc" if has_any(project, "opencode.jsonc") else "opencode.json"
        if mcp_server.can_install(plan) and not has_any(project, config_file):
            # Create the config file with its `$schema` first. The server's entry is then added to that file.
            text = json.dumps(_BLANK_CONFIG, indent=2) + "\n"
            plan.actions.append(partial(files.write_text, project.path(config_file), text))
        McpFile(config_file, "mcp", _MCP_ENTRY).install(project, plan)

    def uninstall(self, project: Project, plan: Plan) -> None:
        if has_any(project, PLUGIN_FILE):
            remove = partial(remove_file, project.path(PLUGIN_FILE))
            plan.add(Verb.REMOVE, f"OpenCode's plugin {PLUGIN_FILE}", remove)
        for config_file in _configs_with_our_server(project):
            McpFile(config_file, "mcp", _MCP_ENTRY).uninstall(project, plan)
            plan.actions.append(partial(_remove_if_blank, project.path(config_file)))

    def is_installed(self, project: Project) -> bool:
        return has_any(project, PLUGIN_FILE) or bool(_configs_with_our_server(project))

    def is_used(self, project: Project) -> bool:
        return has_any(project, ".opencode", *CONFIG_FILES)

    def diagnose(self, project: Project, probe: Probe) -> Iterable[Diagnosis]:
        return doctor.diagnose(project, probe)


def _configs_with_our_server(project: Project) -> list[str]:
    # Not `project.path`, which raises for a link that leads out of the project: `is_installed` must not fail.
    return [
        file for file in CONFIG_FILES if mcp_server.is_ours(files.read_text(os.path.join(project.root, file)))
    ]


def _remove_if_blank(path: str) -> None:
    """Delete a config file that holds only the `$schema` with which `install` creates it."""
    config = json_file.read(path)
    if config.is_plain and config.value == _BLANK_CONFIG:
        files.remove(path)
