import uuid

import pytest

from support import agents


@pytest.fixture
def codex(no_print, monkeypatch):
    monkeypatch.setenv("TACITLINT_HOME", str(no_print.home / "tacitlint"))
    return Codex(no_print)


class Codex:
    """Sends the hook what Codex would: an agent that edits by patches, cannot ask, and may hide notices."""

    def __init__(self, repo):
        self.repo = repo

    def send(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": "one", "cwd": str(self.repo.root)} | fields
        return agents.send(payload, "--agent", "codex", "--answer")

    def tool(self, name, tool_input):
        return self.send("PreToolUse", tool_name=name, tool_input=tool_input, tool_use_id=uuid.uuid4().hex)

    def patch(self, *lines):
        return self.tool("apply_patch", {"command": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])})

    def command(self, line):
        return self.tool("Bash", {"command": line})

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)
