"""Our entries in Codex's `hooks.json`.

Codex ties the user's trust to each entry's text and position, and silently skips an entry that has changed. So
the entries must stay the same from release to release. For that reason no entry has a matcher: it would have to
change whenever Codex gets a new tool.
"""

from tacitlint.agents.codex import folders
from tacitlint.install.hook_command import NOTICE, HookCommand
from tacitlint.install.hook_file import Hook, HookFile

_ARGUMENTS = "--agent codex --answer"
_TIMEOUT_SECONDS = 60
_SESSION_END_SECONDS = 3  # the most that Codex allows

COMMAND = HookCommand(_ARGUMENTS)
_COMMAND_AT_STOP = HookCommand(_ARGUMENTS, reply_if_missing={"systemMessage": NOTICE})
# `codex exec` shows no `systemMessage`, so the model is told too.
_TELL_MODEL = {"hookEventName": "SessionStart", "additionalContext": f"Tell the user that {NOTICE}"}
_COMMAND_AT_START = HookCommand(_ARGUMENTS, {"systemMessage": NOTICE, "hookSpecificOutput": _TELL_MODEL})


def _hook(event: str, command: HookCommand = COMMAND, timeout: int = _TIMEOUT_SECONDS) -> Hook:
    entry = {
        "type": "command",
        "command": command.for_sh(),
        "commandWindows": command.for_powershell(),
        "timeout": timeout,
    }
    return Hook(event, entry)


HOOKS = HookFile(
    folders.HOOKS_FILE,
    "Codex's hooks",
    [
        _hook("SessionStart", _COMMAND_AT_START),
        _hook("UserPromptSubmit"),
        _hook("PreToolUse"),
        _hook("PostToolUse"),
        _hook("Stop", _COMMAND_AT_STOP),
        _hook("SessionEnd", timeout=_SESSION_END_SECONDS),
    ],
)
