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
    """Where the most frequent payloads keep their fields.

    The hook's fast path cannot afford to import an agent, so it reads payloads by this description.
    """

    event: str
    tool: str
    tool_input: str
    session_id: str
    subagent_id: str
    cwd: str
    # Within the tool's input:
    file: str
    content: str
    old_text: str
    new_text: str
    command: str


class Agent(Protocol):
    name: str  # its key in `AGENTS`
    title: str  # as its makers write it
    settings_files: tuple[str, ...]  # the files of a project that hold its hooks
    payload_keys: PayloadKeys
    # What the fast path may take a payload for, by the names of its event and its tool:
    # "write", "replace", "read", "command" or "after command". With none, every call takes the full path,
    # and `payload_keys` does not matter.
    quick_actions: dict[tuple[str, str], str]

    def read_origin(self, payload: Payload) -> Origin:
        """Return where a payload comes from. Raise LookupError or TypeError if it is not this agent's."""

    def read_event(self, payload: Payload) -> Event | None:
        """Return what a payload announces, or None if tacitlint takes no interest in it.

        In a `ToolCall`, a tool that writes a whole file must be named `WHOLE_FILE_WRITE`.
        """

    def format_reply(self, origin: Origin | None, answer: Answer) -> Payload:
        """Return the answer in the agent's shape, empty if it says nothing. A bad payload has no origin."""

    def disables_hooks(self, settings_text: str) -> bool:
        """Return True if the text of one of `settings_files` may switch all hooks off."""

    def project_dir(self) -> str | None:
        """Return the project folder that the agent names to the programs that it starts."""

    def session_id(self) -> str | None:
        """Return the session that the agent names to the programs that it starts."""

    def note_folder(self, project: Project) -> str:
        """Return the folder in which the agent keeps its notes on a project. It need not exist."""

    def transcripts(self) -> Transcripts:
        """Return the reader of its past sessions, which may list none."""

    def installer(self) -> "AgentInstaller":
        """Return what `init`, `uninstall` and `doctor` use for this agent."""
