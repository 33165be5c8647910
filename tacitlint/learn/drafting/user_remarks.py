"""Read the user's remarks from the agents' transcripts, each with a little of what led to it."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from tacitlint.core import home, progress, redact
from tacitlint.core.project import Project
from tacitlint.learn.drafting.remark import Remark, cut
from tacitlint.learn.observing import calls
from tacitlint.learn.observing.conversation import AgentMessage, ConversationEntry, UserMessage
from tacitlint.learn.observing.tool_call import ToolCall
from tacitlint.learn.observing.transcripts import Transcripts
from tacitlint.papercuts.sources import SourceKind

_CALLS_SHOWN = 3
_MAX_CALL_LENGTH = 110
_MAX_REFUSED_CALL_LENGTH = 300
_MAX_AGENT_MESSAGE_LENGTH = 300


def read(project: Project, transcripts: Transcripts) -> list[Remark]:
    """Return the remarks in one agent's transcripts.

    A forked session repeats earlier messages, so a remark may be listed twice. Both copies have the same id.
    """
    paths = transcripts.paths(project)
    remarks: list[Remark] = []
    for path in progress.track(paths, total=len(paths), label="Reading transcripts"):
        remarks += _remarks_in(project, transcripts.conversation(project, path))
    return remarks


def _remarks_in(project: Project, conversation: Iterable[ConversationEntry]) -> Iterator[Remark]:
    """Yield a remark for each message of the user, with what the agent did before that message.

    Messages from before the agent's first call or reply are skipped, since they only set the task.
    """
    has_agent_worked = False
    # What has happened since the user last said something.
    agent_calls: list[ToolCall] = []
    agent_text = ""
    refused_call = None
    for entry in conversation:
        if isinstance(entry, ToolCall):
            has_agent_worked = True
            agent_calls.append(entry)
            refused_call = None
        elif isinstance(entry, AgentMessage):
            has_agent_worked = True
            agent_text = entry.text or agent_text
        else:
            # A user may refuse a call without a word, and give the reason in their next message.
            refused_call = entry.refused_call or refused_call
            if entry.text and has_agent_worked:
                yield _remark(entry, _context(project, agent_calls, agent_text, refused_call))
                agent_calls, agent_text, refused_call = [], "", None


def _context(
    project: Project, agent_calls: list[ToolCall], agent_text: str, refused_call: ToolCall | None
) -> dict[str, str]:
    """Return what led to a remark: the call that the user refused, or else the agent's last calls and reply."""
    if refused_call:
        return {"refused": _describe(project, refused_call, _MAX_REFUSED_CALL_LENGTH)}
    last_calls = [_describe(project, call, _MAX_CALL_LENGTH) for call in agent_calls[-_CALLS_SHOWN:]]
    context = {
        "agent_did": " | ".join(last_calls),
        "agent_said": cut(redact.redact(agent_text), _MAX_AGENT_MESSAGE_LENGTH),
    }
    return {key: text for key, text in context.items() if text}


def _describe(project: Project, call: ToolCall, length: int) -> str:
    """Return a call's tool, its input and the text that it writes, cut to `length` characters."""
    # The journal's record of a call leaves out secrets. The record's phase and time are not used here.
    observation = calls.observation(project, call, phase=calls.INTENT, time=0)
    return cut(" ".join([call.tool, *observation["input"].values(), observation.get("written", "")]), length)


def _remark(message: UserMessage, context: dict[str, str]) -> Remark:
    time = datetime.fromtimestamp(message.time, UTC)
    # Redact before `cut` shortens the text, since half a secret would not be recognised.
    words = redact.redact(message.text)
    return Remark(
        id=home.checksum(f"{message.time} {words}"),
        source=SourceKind.SESSION.source(message.session_id),
        time=time.isoformat(),
        shown={**context, "user": cut(words)},
        detail=f"the user asked for this on {time:%Y-%m-%d at %H:%M} UTC",
    )
