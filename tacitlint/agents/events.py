"""What can happen in an agent's session, in terms that are the same for every agent."""

from typing import NamedTuple

from tacitlint.agents.edits import FileEdit
from tacitlint.learn.observing.tool_call import ToolCall


class Origin(NamedTuple):
    """Where an event comes from."""

    event_name: str  # the agent's name for the event; the shape of the reply depends on it
    session_id: str
    subagent_id: str  # "" for the main agent
    cwd: str  # for a shell command, the folder in which it runs


class BeforeEdit(NamedTuple):
    """The agent is about to change files. The edits are judged as one change."""

    edits: list[FileEdit]

    @property
    def paths(self) -> list[str]:
        """The absolute path of each file that is touched, and for a moved file its former path too."""
        return list(dict.fromkeys(path for edit in self.edits for path in (edit.source_path, edit.path)))


class UnknownEdit(NamedTuple):
    """The agent is about to use a tool that may change files, in a way that tacitlint cannot work out."""

    tool: str
    is_likely: bool = True  # False if nothing suggests that the tool changes files, as for most MCP tools


class BeforeRead(NamedTuple):
    path: str  # absolute


class BeforeCommand(NamedTuple):
    line: str
    call: ToolCall
    is_powershell: bool = False  # otherwise the line is for a POSIX shell


class AfterTool(NamedTuple):
    call: ToolCall
    is_still_running: bool = False  # it goes on in the background
    # How long the call took, for a tool that may change files but has no event before it, such as an MCP tool.
    # None for any other tool.
    unannounced_seconds: float | None = None
    is_powershell: bool = False  # of a shell command


class UserPrompt(NamedTuple):
    """The user has written a message. Messages that the agent's client generates by itself do not count."""

    text: str
    transcript_path: str = ""


class TurnEnd(NamedTuple):
    was_already_refused: bool  # a hook has sent the agent back to work in this turn
    transcript_path: str = ""


class SessionStart(NamedTuple):
    is_after_compaction: bool


class SessionEnd(NamedTuple):
    transcript_path: str


Event = (
    BeforeEdit
    | UnknownEdit
    | BeforeRead
    | BeforeCommand
    | AfterTool
    | UserPrompt
    | TurnEnd
    | SessionStart
    | SessionEnd
)
