"""What the steps of one call of the hook share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tacitlint.agents.agent import Agent, Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Origin
from tacitlint.core import call_log, error_log
from tacitlint.core.errors import UserError
from tacitlint.core.session import Session

if TYPE_CHECKING:
    from tacitlint.gates.stop.session_log import Call


class HookCall:
    def __init__(
        self, agent: Agent, origin: Origin, payload: Payload, answer: Answer, is_from_plugin: bool
    ) -> None:
        self.agent = agent
        self.cwd = origin.cwd
        self.session = Session(origin.session_id, origin.subagent_id)
        self.is_from_subagent = bool(origin.subagent_id)
        self.answer = answer
        self.is_from_plugin = is_from_plugin
        keys = agent.payload_keys
        self.tool_input = payload.get(keys.tool_input)
        self.tool_call_id = call_log.call_id(payload.get(keys.call_id), self.tool_input)
        self._event_name = origin.event_name

    def pending_tool_calls(self) -> list["Call"]:
        """Return the session's tool calls that have just passed the hook, and may yet change files.

        There are none if the agent always finishes one tool call before it runs the hook for the next.
        """
        if not self.agent.overlaps_calls:
            return []
        from tacitlint.gates.stop.session_log import SessionLog  # noqa: PLC0415 (slow to import, and few need it)

        return SessionLog(self.session.call_log_path).just_begun_calls()

    @contextmanager
    def step(self) -> Iterator[None]:
        """Catch and report any error in the `with` block, so that the other steps can still add to the answer."""
        try:
            yield
        except Exception as error:
            report_error(self.answer, self._event_name, error)


def report_error(answer: Answer, where: str, error: BaseException) -> None:
    """Tell the user of an error, and log it for `doctor`. An error never blocks the agent, so it must be visible."""
    cause = str(error) if isinstance(error, UserError | OSError) else f"internal error: {error!r}"
    answer.notices.append(f"tacitlint could not check this: {cause}")
    error_log.record(where, cause)
