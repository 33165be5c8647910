"""What the agents' shell tools have in common."""

import sys

from tacitlint.agents.text import encode


def is_powershell() -> bool:
    """Return True if the shell is PowerShell, for an agent whose payloads do not name the shell."""
    return sys.platform == "win32"


def clean_line(command: str) -> str:
    """Return a command without the lone surrogates that JSON allows and the shell parsers reject."""
    return encode(command).decode()


def exit_error(exit_code: object, output: object) -> str:
    """Return the `ToolCall.error` of a failed command. It has Claude Code's wording, whatever the agent."""
    return f"Exit code {exit_code}\n{output}"
