"""What tacitlint needs from a coding agent."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event, Origin
from tacitlint.core.project import Project

if TYPE_CHECKING:  # few hook calls need these
    from tacitlint.install.agent_installer import AgentInstaller
    from tacitlint.learn.observing.transcripts import Transcripts

# A JSON object, as an agent sends it to a hook or reads it back.
Payload = dict[str, Any]


# The kind of a hook call, for the hook's fast path. A "replace" puts new text in place of old text, but counts
# as a "patch" if the tool's input is a string. "after tool" is the end of an edit or a read. "ignore" is a call
# for which `read_event` gives None.
QuickAction = Literal["write", "replace", "patch", "read", "command", "after command", "after tool", "ignore"]


class PayloadKeys(NamedTuple):
    """The agent's key for each field of its most frequent payloads, or "" if it has no such field.

    The hook's fast path cannot afford to import an agent's code, so it reads payloads by these keys.
    """

    event: str
    tool: str
    tool_input: str
    session_id: str
    subagent_id: str
    cwd: str
    call_id: str
    background_task: str  # not a key: a text that appears in the payload if a command is still running
    # From `file` to `patch`, the keys are within the tool's input. Alternatives are joined by `|`.
    file: str
    content: str
    old_text: str
    new_text: str
    command: str
    command_folder: str = ""  # absolute, or relative to `cwd`
    patch: str = ""
    # At the top level: the session that started a subagent, if the subagent has a separate session id.
    parent_session_id: str = ""
    # At the top level: a list of folders. The first is used if `cwd` is empty.
    workspaces: str = ""


class Agent(Protocol):
    name: str  # its key in `AGENTS`
    title: str  # its name for display, such as "Claude Code"
    settings_files: tuple[str, ...]  # the files of a project that hold its hooks, or can switch them off

    can_ask: bool  # whether a hook can make the agent ask the user; if not, an answer has no questions
    shows_notices: bool  # whether the user always sees an answer's notices; if not, the model is told too
    # Whether the agent reads `.claude/rules/` by itself. If not, the hook sends it the digest of instincts.
    loads_claude_rules: bool
    events_with_context: tuple[type[Event], ...]  # at any other event, context is held for a later one
    # Whether a call's hook may run before the earlier calls of its message have finished.
    overlaps_calls: bool
    # Whether the agent may run the hook several times for one event. If True, a repeated payload is dropped,
    # so different events must never have the same payload.
    repeats_hooks: bool

    payload_keys: PayloadKeys
    quick_actions: dict[tuple[str, str], QuickAction]  # by event and tool; any other call takes the full path

    def read_origin(self, payload: Payload) -> Origin:
        """Return where a payload comes from. Raise LookupError or TypeError if another agent sent it."""

    def read_event(self, payload: Payload) -> Event | None:
        """Return the event that a payload describes, or None if tacitlint ignores that event.

        In a `ToolCall`, a tool that writes a whole file must be named `WHOLE_FILE_WRITE`.
        """

    def format_reply(self, origin: Origin | None, answer: Answer) -> Payload:
        """Return the answer as the JSON object that the agent expects, empty if there is nothing to say.

        `origin` is None if the payload could not be read. The reply must never skip a permission prompt.
        """

    def disables_hooks(self, settings_text: str) -> bool:
        """Return True if the text of one of `settings_files` may switch all hooks off."""

    def project_dir(self) -> str | None:
        """Return the project folder that the agent passes to its child processes, or None if it is not set."""

    def session_id(self) -> str | None:
        """Return the session id that the agent passes to its child processes, or None if it is not set."""

    def notes_folder(self, project: Project) -> str | None:
        """Return the folder, present or not, of the agent's notes on a project, or None if it keeps none."""

    def transcripts(self) -> "Transcripts | None":
        """Return the reader of the agent's past sessions, or None if tacitlint cannot read them."""

    def installer(self) -> "AgentInstaller":
        """Return what `init`, `uninstall` and `doctor` use for this agent."""
