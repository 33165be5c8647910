"""What can happen in an agent's session, in terms that are the same for every agent."""

from collections.abc import Callable
from typing import NamedTuple

from tacitlint.core.change import Change
from tacitlint.learn.observing.tool_call import ToolCall


class Origin(NamedTuple):
    """Where an event comes from."""

    event_name: str  # the agent's name for the event, for the error log
    session_id: str
    subagent_id: str  # "" for the main agent
    cwd: str


class BeforeEdit(NamedTuple):
    """The agent is about to change files. All paths are absolute.

    `read_change` reads the files and returns what the edit will do to them. It is a function so that files
    outside an opted-in project are never read. If the agent itself will reject the edit, the change is empty.
    """

    paths: list[str]
    read_change: Callable[[], Change]
    call_id: str = ""  # the `ToolCall.id` that the event after the edit will have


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


Event = BeforeEdit | BeforeRead | BeforeCommand | AfterTool | UserPrompt | TurnEnd | SessionStart | SessionEnd
