"""Cursor cannot be run in the tests. These payloads have the shape that its documentation and users give."""

import json
import re
import uuid

import pytest

from support.agents import send


class Cursor:
    """Sends payloads to the hook in this process."""

    def __init__(self, repo):
        self.repo = repo
        self.conversation = uuid.uuid4().hex

    def payload(self, event, **fields):
        common = {
            "conversation_id": self.conversation,
            "generation_id": uuid.uuid4().hex,
            "hook_event_name": event,
            "cursor_version": "3.11.25",
            "workspace_roots": [str(self.repo.root)],
            "transcript_path": None,
        }
        return common | fields

    def send(self, event, **fields):
        """Return the hook's reply."""
        return send(self.payload(event, **fields), "--agent", "cursor").answer

    def tool(self, name, tool_input, event="preToolUse", **fields):
        return self.send(event, tool_name=name, tool_input=tool_input, **{"tool_use_id": "a"} | fields)

    def write(self, name, content, **fields):
        return self.tool("Write", {"file_path": str(self.repo.root / name), "content": content}, **fields)

    def delete(self, name, **fields):
        return self.tool("Delete", {"file_path": str(self.repo.root / name)}, **fields)

    def shell(self, command, **fields):
        return self.tool("Shell", {"command": command, "cwd": "", "timeout": 30000}, cwd="", **fields)

    def runs(self, command):
        """Run a shell line between the hook's two calls."""
        self.shell(command)
        self.repo.run("sh", "-c", command)
        self.shell(command, event="postToolUse", tool_output='{"output":"","exitCode":0}')


class InstalledCursor(Cursor):
    """Runs the hooks of some settings files as Cursor does: with the payload in a here-document after the command."""

    def __init__(self, repo, *settings_files):
        super().__init__(repo)
        self.settings_files = settings_files

    def send(self, event, **fields):
        """Return the one reply that the hooks give between them."""
        payload = json.dumps(self.payload(event, **fields))
        replies = []
        for command in self._commands(event, fields.get("tool_name", "")):
            script = f"{command} <<'CURSOR_HOOK_EOF'\n{payload}\nCURSOR_HOOK_EOF"
            if output := self.repo.run("sh", "-c", script, CLAUDE_PROJECT_DIR=str(self.repo.root)).stdout:
                replies.append(json.loads(output))
        [reply] = replies or [{}]
        return reply

    def _commands(self, event, tool):
        for file in self.settings_files:
            for name, items in json.loads(self.repo.read(file))["hooks"].items():
                for item in items:
                    matcher = item.get("matcher", ".*").replace("Bash", "Shell")
                    if name.lower() == event.lower() and re.fullmatch(matcher, tool):
                        yield from (hook["command"] for hook in item.get("hooks", [item]))


@pytest.fixture
def cursor(no_print):
    return Cursor(no_print)


@pytest.fixture
def install_cursor(no_print):
    """Return a function that runs `init` for some agents, and returns a Cursor that loads all their hooks."""
    files = {
        "cursor": [".cursor/hooks.json"],
        "claude": [".claude/settings.json", ".claude/settings.local.json"],
    }

    def install(*agents):
        no_print.cli("init", "--no-git-hooks", *(f"--agent={agent}" for agent in agents))
        no_print.commit()
        return InstalledCursor(no_print, *(file for agent in agents for file in files[agent]))

    return install
