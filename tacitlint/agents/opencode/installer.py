"""Install tacitlint's plugin and MCP server for OpenCode, and diagnose them."""

import json
import os
from collections.abc import Iterator
from functools import partial
from importlib import resources

from tacitlint.agents.opencode import PLUGIN_FILE
from tacitlint.agents.opencode.payloads import BEFORE_TOOL
from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install import json_file, mcp_server
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.hook_command import HookCommand
from tacitlint.install.mcp_server import McpFile
from tacitlint.install.plan import Plan, Verb, remove_file
from tacitlint.install.probe import BAD_TEXT, Probe

_CONFIG_FILES = ("opencode.jsonc", "opencode.json")
_MCP_ENTRY = {"type": "local", "command": mcp_server.COMMAND_LINE}
# OpenCode adds this to a config file that lacks it, which would show in `git status`.
_BLANK_CONFIG = {"$schema": "https://opencode.ai/config.json"}
_VARIABLES_THAT_SKIP_PLUGINS = ("OPENCODE_PURE", "OPENCODE_DISABLE_PROJECT_CONFIG")
_RUN_INIT = f"{RUN_INIT} --agent opencode"


class OpenCodeInstaller:
    """The `AgentInstaller` of OpenCode."""

    skills_folder = ".agents/skills"

    def install(self, project: Project, plan: Plan) -> None:
        if not _has_current_plugin(project):
            verb = Verb.UPDATE if has_any(project, PLUGIN_FILE) else Verb.INSTALL
            write = partial(files.write_text, project.path(PLUGIN_FILE), _plugin_text())
            plan.add(verb, f"OpenCode's plugin {PLUGIN_FILE}", write, file_to_stage=PLUGIN_FILE)
        config_file = "opencode.jsonc" if has_any(project, "opencode.jsonc") else "opencode.json"
        if mcp_server.can_install(plan) and not has_any(project, config_file):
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
        return has_any(project, ".opencode", *_CONFIG_FILES)

    def diagnose(self, project: Project, probe: Probe) -> Iterator[Diagnosis]:
        for variable in _VARIABLES_THAT_SKIP_PLUGINS:
            if os.environ.get(variable, "").lower() in ("1", "true"):
                text = f"{variable} is set, so OpenCode skips the project's plugins."
                yield Diagnosis(Status.FAILED, text, f"unset {variable}")
        if not has_any(project, PLUGIN_FILE):
            yield Diagnosis(Status.FAILED, f"OpenCode's plugin {PLUGIN_FILE} is missing.", _RUN_INIT)
        elif not _has_current_plugin(project):
            text = f"OpenCode's plugin {PLUGIN_FILE} was edited or is out of date."
            yield Diagnosis(Status.FAILED, text, _RUN_INIT)
        else:
            yield _send_bad_write(probe)


def _plugin_text() -> str:
    return resources.files(__package__).joinpath("plugin.js").read_text(encoding="utf-8")


def _has_current_plugin(project: Project) -> bool:
    """Return whether the project's plugin is this version's, apart from what git or an editor does at saving."""
    _, text = files.split_bom(files.read_text(project.path(PLUGIN_FILE)))
    return [line.rstrip() for line in text.rstrip().split("\n")] == _plugin_text().splitlines()


def _configs_with_our_server(project: Project) -> list[str]:
    return [
        file
        for file in _CONFIG_FILES
        if mcp_server.is_ours(files.read_text(os.path.join(project.root, file)))
    ]


def _remove_if_blank(path: str) -> None:
    config = json_file.read(path)
    if config.is_plain and config.value == _BLANK_CONFIG:
        files.remove(path)


def _send_bad_write(probe: Probe) -> Diagnosis:
    """Diagnose the hook that the plugin would find, with the payload that it would send."""
    gate = "OpenCode's hook"
    payload = {
        "event": BEFORE_TOOL,
        "sessionID": gate,
        "cwd": probe.root,
        "tool": "write",
        "args": {"filePath": probe.new_file, "content": BAD_TEXT},
    }
    return probe.send_payload(gate, HookCommand("--agent opencode --answer").for_sh(), payload)
