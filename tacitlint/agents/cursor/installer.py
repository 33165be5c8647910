"""Install tacitlint's hooks and MCP server for Cursor, and diagnose them."""

from collections.abc import Iterator

from tacitlint.core.project import Project
from tacitlint.install import mcp_server
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.json_text import JsonObject
from tacitlint.install.plan import Plan
from tacitlint.install.probe import BAD_TEXT, Probe

_TIMEOUT_SECONDS = 60
_OBSERVED_TOOLS = "Shell|Write"
_OTHER_TOOLS = "Read|Grep|Delete|MCP:.*"

_ANSWER = HookCommand("--agent cursor --answer")
_ANSWER_AT_START = _ANSWER._replace(reply_if_missing={"additional_context": f"Tell the user that {NOTICE}"})
# Cursor waits for every hook, so a second process for observing would gain nothing.
_ANSWER_AND_OBSERVE = HookCommand("--agent cursor")


def _hook(event: str, command: HookCommand, **options: object) -> Hook:
    # One text has to serve every system, and Cursor wraps it in a pipeline or puts a here-document after it.
    entry: JsonObject = {"command": command.as_one_call(), "timeout": _TIMEOUT_SECONDS}
    return Hook(event, entry | options)


_HOOKS = HookFile(
    ".cursor/hooks.json",
    "Cursor's hooks",
    [
        _hook("sessionStart", _ANSWER_AT_START),
        _hook("beforeSubmitPrompt", _ANSWER),
        _hook("preToolUse", _ANSWER),  # for every tool, so that a new one that edits is noticed
        _hook("postToolUse", _ANSWER_AND_OBSERVE, matcher=_OBSERVED_TOOLS),
        _hook("postToolUse", _ANSWER, matcher=_OTHER_TOOLS),
        _hook("postToolUseFailure", _ANSWER_AND_OBSERVE, matcher=_OBSERVED_TOOLS),
        # Cursor's own limit is five for a whole conversation. The Stop gate refuses only once a turn.
        _hook("stop", _ANSWER, loop_limit=None),
        _hook("sessionEnd", _ANSWER),
    ],
    has_groups=False,
    required_keys={"version": 1},
    allows_comments=True,
)
# Cursor does not promise to start a server in the project, so git is told where that is.
_MCP_SERVER = mcp_server.McpFile(
    ".cursor/mcp.json",
    entry=mcp_server.ENTRY | {"args": ["-C", "${workspaceFolder}", *mcp_server.ENTRY["args"]]},
)


class CursorInstaller:
    """The `AgentInstaller` of Cursor."""

    skills_folder = ".agents/skills"

    def install(self, project: Project, plan: Plan) -> None:
        _HOOKS.install(project, plan)
        _MCP_SERVER.install(project, plan)

    def uninstall(self, project: Project, plan: Plan) -> None:
        _HOOKS.uninstall(project, plan)
        _MCP_SERVER.uninstall(project, plan)

    def is_installed(self, project: Project) -> bool:
        return _HOOKS.is_installed(project)

    def is_used(self, project: Project) -> bool:
        return has_any(project, ".cursor", ".cursorrules")

    def diagnose(self, project: Project, probe: Probe) -> Iterator[Diagnosis]:
        # Cursor skips a file that has no version.
        if not _HOOKS.is_current(project) or "version" not in _HOOKS.read(project).value:
            yield _HOOKS.out_of_date()
            return
        gate = "Cursor's hook, which runs only in a workspace that you trust,"
        payload = {
            "hook_event_name": "preToolUse",
            "conversation_id": gate,
            "workspace_roots": [probe.root],
            "tool_name": "Write",
            "tool_input": {"file_path": probe.new_file, "content": BAD_TEXT},
        }
        yield probe.send_payload(gate, _ANSWER.as_one_call(), payload)
