"""Our MCP server in an agent's settings."""

import json
from dataclasses import dataclass, field
from importlib import metadata

from packaging.version import Version

from tacitlint.core import files
from tacitlint.core.project import Project
from tacitlint.install import json_file, locate
from tacitlint.install.json_text import JsonObject, JsonText
from tacitlint.install.plan import Plan, Step, Verb
from tacitlint.memory.models import NEEDS_EXTRA

NAME = "tacitlint"
COMMAND_LINE = locate.through_git("tacitlint", "exec $t mcp")  # the program, then its arguments
ENTRY: JsonObject = {"command": COMMAND_LINE[0], "args": COMMAND_LINE[1:]}  # as most agents want it

_OLDEST_SDK = Version("2")  # as in the `memory` extra; another package may have brought an older one
_OUR_MARK = "alias.run-tacitlint="  # tells the entry that `init` wrote from one that the user did
_LEFT_OUT = f"The MCP server is left out, since {NEEDS_EXTRA}, and then `tacitlint init` again."


def can_install(plan: Plan) -> bool:
    """Return whether this installation can run the server. If not, add a note on what to install to the plan."""
    if any(Version(found.version) >= _OLDEST_SDK for found in metadata.distributions(name="mcp")):
        return True
    if _LEFT_OUT not in plan.notes:
        plan.notes.append(_LEFT_OUT)
    return False


def is_ours(entry: object) -> bool:
    """Return whether `init` wrote a server's entry. One that the user wrote is neither updated nor removed."""
    return _OUR_MARK in json.dumps(entry, default=str)


@dataclass(frozen=True)
class McpFile:
    """A JSON file of a project in which an agent looks for MCP servers."""

    file: str  # from the project's root
    key: str = "mcpServers"  # of the object that holds the servers by name
    entry: JsonObject = field(default_factory=ENTRY.copy)

    def install(self, project: Project, plan: Plan) -> None:
        if can_install(plan):
            step = Step(Verb.ADD, f"the MCP server to {self.file}")
            json_file.plan_edit(project, plan, self.file, self._update, step, share=True)

    def uninstall(self, project: Project, plan: Plan) -> None:
        if _OUR_MARK in files.read_text(f"{project.root}/{self.file}"):
            step = Step(Verb.REMOVE, f"the MCP server from {self.file}")
            json_file.plan_edit(project, plan, self.file, self._remove, step)

    def _update(self, settings: JsonText) -> None:
        """Add our server's entry, or update the one that `init` wrote. An entry that the user wrote stays."""
        old_entry = settings.get((self.key, NAME))
        if old_entry is None:
            settings.set((self.key, NAME), self.entry)
        elif isinstance(old_entry, dict) and is_ours(old_entry):
            settings.set((self.key, NAME), old_entry | self.entry)  # the user may have added keys

    def _remove(self, settings: JsonText) -> None:
        if is_ours(settings.get((self.key, NAME))):
            settings.remove((self.key, NAME))
