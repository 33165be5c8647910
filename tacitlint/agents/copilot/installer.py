"""Install, remove and diagnose tacitlint's hooks and MCP server in Copilot's files."""

import os
from collections.abc import Iterator

from tacitlint.agents.copilot import folders
from tacitlint.agents.copilot.agent import GENERAL_SETTINGS_FILES, HOOKS_FILE
from tacitlint.core import files
from tacitlint.core.errors import UserError
from tacitlint.core.project import Project
from tacitlint.core.roots import relative_to
from tacitlint.install import json_file
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import RUN_INIT, Diagnosis, Status
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.json_text import JsonObject
from tacitlint.install.mcp_server import McpFile
from tacitlint.install.plan import Plan
from tacitlint.install.probe import BAD_TEXT, Probe

_ARGUMENTS = "--agent copilot --answer"
_COMMAND = HookCommand(_ARGUMENTS)
_COMMAND_AT_START = HookCommand(
    _ARGUMENTS, reply_if_missing={"systemMessage": NOTICE, "additionalContext": f"Tell the user: {NOTICE}"}
)


def _hook(event: str, command: HookCommand = _COMMAND) -> Hook:
    entry = {"type": "command", "bash": command.for_sh(), "powershell": command.for_powershell()}
    return Hook(event, entry | {"timeoutSec": 60})


# Copilot loads Claude Code's settings too. With the same names for events, every file gets the same payload,
# so that the hook can answer only once. There are no matchers, since an unknown tool may be an edit.
_HOOKS = HookFile(
    HOOKS_FILE,
    title="Copilot's hooks",
    hooks=[
        _hook("SessionStart", _COMMAND_AT_START),
        _hook("UserPromptSubmit"),
        _hook("PreToolUse"),
        _hook("PostToolUse"),
        _hook("PostToolUseFailure"),
        _hook("Stop"),
        _hook("SessionEnd"),
    ],
    has_groups=False,
    required_keys={"version": 1},
)
_OWN_MCP = McpFile(".github/mcp.json")
_SHARED_MCP = McpFile(".mcp.json")  # Claude Code loads it too. Where it exists, the CLI skips its own file


class CopilotInstaller:
    skills_folder = ".agents/skills"

    def install(self, project: Project, plan: Plan) -> None:
        _HOOKS.install(project, plan)
        mcp_file = _SHARED_MCP if has_any(project, _SHARED_MCP.file) else _OWN_MCP
        mcp_file.install(project, plan)

    def uninstall(self, project: Project, plan: Plan) -> None:
        _HOOKS.uninstall(project, plan)
        _OWN_MCP.uninstall(project, plan)
        _SHARED_MCP.uninstall(project, plan)

    def is_installed(self, project: Project) -> bool:
        return _HOOKS.is_installed(project)

    def is_used(self, project: Project) -> bool:
        names = ("copilot-instructions.md", "instructions", "copilot", "hooks", "agents", "mcp.json")
        return has_any(project, *(f".github/{name}" for name in names))

    def diagnose(self, project: Project, probe: Probe) -> Iterator[Diagnosis]:
        if not _HOOKS.is_current(project):
            yield _HOOKS.out_of_date()
            return
        yield _send_probe(probe)
        for name in (HOOKS_FILE, *GENERAL_SETTINGS_FILES):
            if _read_settings(os.path.join(project.root, name)).get("disableAllHooks") is True:
                problem = f"Copilot's hooks are switched off by `disableAllHooks` in {name}."
                yield Diagnosis(Status.FAILED, problem, "Remove that setting.")
        if _is_untrusted(project):
            problem = "Copilot CLI does not trust this folder, so it skips the hooks in silence."
            yield Diagnosis(Status.FAILED, problem, "Run `copilot` here, and have it remember the folder.")
        if _is_mcp_server_hidden(project):
            problem = (
                f"Copilot CLI skips {_OWN_MCP.file}, and so our MCP server, since {_SHARED_MCP.file} exists."
            )
            yield Diagnosis(Status.WARNING, problem, RUN_INIT)


def _send_probe(probe: Probe) -> Diagnosis:
    gate = "Copilot's hook"
    payload = {
        "hook_event_name": "PreToolUse",
        "session_id": gate,
        "cwd": probe.root,
        "tool_name": "Write",
        "tool_input": {"path": probe.new_file, "file_text": BAD_TEXT},
    }
    return probe.send_payload(gate, _COMMAND.for_sh(), payload)


def _is_untrusted(project: Project) -> bool:
    """True if the CLI has run on this machine, and trusts neither the project nor a folder above it."""
    config_file = os.path.join(folders.home(), "config.json")
    if not os.path.isfile(config_file):  # a teammate uses it, or this user has only VS Code
        return False
    trusted = [
        os.path.realpath(str(folder)) for folder in _read_settings(config_file).get("trustedFolders") or []
    ]
    # A linked worktree has the trust of the main one.
    return not any(
        relative_to(folder, root) for folder in trusted for root in (project.root, project.main_root)
    )


def _is_mcp_server_hidden(project: Project) -> bool:
    own, shared = (files.read_text(os.path.join(project.root, mcp.file)) for mcp in (_OWN_MCP, _SHARED_MCP))
    return "tacitlint" in own and bool(shared) and "tacitlint" not in shared


def _read_settings(path: str) -> JsonObject:
    """Return the settings in a file. One that is missing or invalid has none."""
    try:
        return json_file.read(path).value
    except UserError:
        return {}
