"""Install tacitlint's hooks and MCP server for Gemini CLI."""

from collections.abc import Iterator

from tacitlint.agents.gemini import doctor, switches, tool_calls
from tacitlint.agents.gemini.folders import SETTINGS_FILE
from tacitlint.core.project import Project
from tacitlint.install.agent_installer import has_any
from tacitlint.install.diagnosis import Diagnosis
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.mcp_server import McpFile
from tacitlint.install.plan import Plan
from tacitlint.install.probe import BAD_TEXT, Probe

_EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent", "SessionEnd")
_EVENTS_THAT_WARN_IF_MISSING = ("SessionStart", "AfterAgent")
_TIMEOUT_MILLISECONDS = 60_000


def _command(event: str) -> str:
    reply_if_missing = {"systemMessage": NOTICE} if event in _EVENTS_THAT_WARN_IF_MISSING else None
    # The hook runs in the project's root. No variable may name that: Gemini CLI puts in their values as text.
    return HookCommand("--agent gemini --answer", reply_if_missing).for_sh_or_powershell(root=".")


def _hook(event: str) -> Hook:
    """Return our hook for an event. It has no matcher, since a tool that we do not know may be an edit."""
    entry = {"name": switches.HOOK_NAME, "type": "command", "command": _command(event)}
    return Hook(event, entry | {"timeout": _TIMEOUT_MILLISECONDS})


_HOOKS = HookFile(
    SETTINGS_FILE, "Gemini CLI's hooks", [_hook(event) for event in _EVENTS], allows_comments=True
)
_MCP_SERVER = McpFile(SETTINGS_FILE)


class GeminiInstaller:
    """The `AgentInstaller` of Gemini CLI."""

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
        # `.gemini` alone is no sign, since Gemini's reviewer of pull requests keeps its files there too.
        return has_any(
            project, "GEMINI.md", SETTINGS_FILE, ".gemini/commands", ".gemini/skills", ".geminiignore"
        )

    def diagnose(self, project: Project, probe: Probe) -> Iterator[Diagnosis]:
        yield _send_bad_write(probe) if _HOOKS.is_current(project) else _HOOKS.out_of_date()
        yield from doctor.reasons_to_skip_hooks(project)


def _send_bad_write(probe: Probe) -> Diagnosis:
    gate = "Gemini CLI's hook"
    payload = {
        "hook_event_name": "BeforeTool",
        "session_id": gate,
        "tool_name": tool_calls.WRITE,
        "tool_input": {"file_path": probe.new_file, "content": BAD_TEXT},
    }
    return probe.send_payload(gate, _command("BeforeTool"), payload)
