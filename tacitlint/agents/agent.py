"""What tacitlint needs from a coding agent."""

from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Event, Origin
from tacitlint.core.project import Project
from tacitlint.learn.observing.transcripts import Transcripts

if TYPE_CHECKING:  # no hook call needs the installer
    from tacitlint.install.agent_installer import AgentInstaller

# A JSON object, as an agent sends it to a hook or reads it back.
Payload = dict[str, Any]


class PayloadKeys(NamedTuple):
    """The agent's key for each field of its most frequent payloads.

    The hook's fast path cannot afford to import an agent's code, so it reads payloads by these keys.
    """

    event: str
    tool: str
    tool_input: str
    session_id: str
    subagent_id: str
    cwd: str
    call_id: str
    tool_result: str
    background_task: str  # within the tool's result; it is there if the call goes on running
    # Within the tool's input:
    file: str
    content: str
    old_text: str
    new_text: str
    command: str


class Agent(Protocol):
    name: str  # its key in `AGENTS`
    title: str  # its name for display, such as "Claude Code"
    settings_files: tuple[str, ...]  # the files of a project that hold its hooks
    payload_keys: PayloadKeys
    # For the fast path, maps (event name, tool name) to the kind of call: "write", "replace", "read",
    # "command" or "after command". If it is empty, every call takes the full path, and `payload_keys` does
    # not matter.
    quick_actions: dict[tuple[str, str], str]

    def read_origin(self, payload: Payload) -> Origin:
        """Return where a payload comes from. Raise LookupError or TypeError if it is not this agent's."""

    def read_event(self, payload: Payload) -> Event | None:
        """Return the event that a payload describes, or None if tacitlint ignores that event.

        In a `ToolCall`, a tool that writes a whole file must be named `WHOLE_FILE_WRITE`.
        """

    def format_reply(self, origin: Origin | None, answer: Answer) -> Payload:
        """Return the answer as the JSON object that the agent expects, empty if there is nothing to say.

        `origin` is None if the payload could not be read.
        """

    def disables_hooks(self, settings_text: str) -> bool:
        """Return True if the text of one of `settings_files` may switch all hooks off."""

    def project_dir(self) -> str | None:
        """Return the project folder that the agent passes to its child processes, or None if it is not set."""

    def session_id(self) -> str | None:
        """Return the session id that the agent passes to its child processes, or None if it is not set."""

    def note_folder(self, project: Project) -> str:
        """Return the folder in which the agent keeps its notes on a project. It need not exist."""

    def transcripts(self) -> Transcripts:
        """Return the reader of the agent's past sessions. An agent with no transcripts returns one that lists none."""

    def installer(self) -> "AgentInstaller":
        """Return what `init`, `uninstall` and `doctor` use for this agent."""
