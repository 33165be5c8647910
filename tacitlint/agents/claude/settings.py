"""Our hooks in Claude Code's settings files."""

import json
from collections.abc import Callable
from dataclasses import replace

from tacitlint.agents.claude import folders
from tacitlint.agents.claude.hook_events import HOOK_EVENTS, HookEvent
from tacitlint.core import programs
from tacitlint.core.project import Project
from tacitlint.install import json_file, locate
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile
from tacitlint.install.json_text import JsonObject

_TIMEOUT_SECONDS = 60
# Copilot CLI runs the hooks in Claude Code's settings as well as our hooks for Copilot, and waits for each in
# turn. To save that time, exit at once if Copilot is the caller and has hooks of ours. Claude Code always sets
# CLAUDECODE, even if Copilot has started it.
_COPILOTS_HOOKS = "$COPILOT_PROJECT_DIR/.github/hooks/tacitlint.json"
_LEAVE_TO_COPILOTS_HOOKS = f'[ -z "$CLAUDECODE" ] && [ -s "{_COPILOTS_HOOKS}" ] && exec cat >/dev/null'
# After a teammate upgrades, the shared file has the current command while the local file still has the command
# of 0.1.0. Both then run, and this variable lets the hook tell the two runs apart.
_MARK_REVISION = "export TACITLINT_HOOK_REVISION=2"


def hook_command(event: HookEvent) -> str:
    """Return the command that runs `tacitlint-hook` for an event. It is valid both in sh and in PowerShell.

    It has no `--agent`, since other agents run the hooks in Claude Code's settings too.
    """
    reply_if_missing = {"systemMessage": NOTICE} if event.warns_if_missing else None
    run_hook = HookCommand(event.role, reply_if_missing).for_sh(root="$CLAUDE_PROJECT_DIR")
    for_sh = f"{_LEAVE_TO_COPILOTS_HOOKS}; {_MARK_REVISION}; {run_hook}"
    # On Windows, Copilot runs the command in PowerShell, and a syntax error there would deny every tool call.
    for_powershell = f"try {{ tacitlint-hook {event.role} }} catch {{}}; exit 0"
    # PowerShell ends the echoed string at `\"`, runs its part, and reads everything from `#` on as a comment.
    # For sh, `\"` is an escaped quote, so the string goes on to `#"` and hides PowerShell's part.
    return rf'echo "\" >$null; {for_powershell} #" >/dev/null; {for_sh}'


def _released_hook_command(event: HookEvent) -> str:
    """Return the command that 0.1.0 installed. It still works, unless tacitlint is too broken to start."""
    try_usual_path = 't="$CLAUDE_PROJECT_DIR/.git/tacitlint/tacitlint-hook"'
    find_hook = f'{try_usual_path}; [ -x "$t" ] || {{ {locate.shell_lookup("tacitlint-hook")}; }}'
    notice = json.dumps({"systemMessage": locate.NOT_INSTALLED_NOTICE})
    if_missing = f"echo '{notice}'" if event.warns_if_missing else ":"
    return f'{find_hook}; [ -x "$t" ] && exec "$t" {event.role}; {if_missing}'


def _hooks(command_for: Callable[[HookEvent], str], without_tool: str = "") -> list[Hook]:
    """Return a hook for each of `HOOK_EVENTS`. `without_tool` is left out of the tools that run the hooks."""
    hooks = []
    for event in HOOK_EVENTS:
        entry = {"type": "command", "command": command_for(event), "timeout": _TIMEOUT_SECONDS}
        if event.role == "--observe":
            entry["async"] = True  # the hook only records the call, so the agent need not wait
        matcher = "|".join(tool for tool in event.tools if tool != without_tool)
        hooks.append(Hook(event.name, entry, matcher))
    return hooks


SHARED = HookFile(".claude/settings.json", "Claude Code's hooks", _hooks(hook_command))
# When launched from a subfolder, Claude Code skips the shared file but reads this one, so the hooks go in
# both. A hook command that is in both files runs only once.
LOCAL = HookFile(
    ".claude/settings.local.json", "the hooks for launches from a subfolder", SHARED.hooks, is_shared=False
)


def read_all(project: Project) -> dict[str, JsonObject]:
    """Return the settings that apply to the project, by the name of their file. Later ones take precedence."""
    return {
        "~/.claude/settings.json": json_file.read(folders.config_path("settings.json")).value,
        SHARED.file: SHARED.read(project).value,
        LOCAL.file: LOCAL.read(project).value,
    }


def has_working_hooks(project: Project, file: HookFile) -> bool:
    """Return whether a file has our hooks, current or of 0.1.0, for all tools that the agent can use here."""
    working_hook_lists = [file.hooks, _hooks(_released_hook_command)]
    # The hooks of 0.1.0 did not cover the PowerShell tool. That matters only where PowerShell is installed.
    if not (programs.find("pwsh") or programs.find("powershell")):
        working_hook_lists.append(_hooks(_released_hook_command, without_tool="PowerShell"))
    return any(replace(file, hooks=hooks).is_current(project) for hooks in working_hook_lists)
