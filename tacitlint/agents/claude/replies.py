"""Write an answer as Claude Code reads it."""

from tacitlint.agents import claude_format
from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer

_MAX_CONTEXT = 10_000  # characters; Claude Code saves a longer text to a file and shows the model its path


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer."""
    top_fields: Payload = {}
    event_fields: Payload = {}
    if event_name == "Stop":
        top_fields = claude_format.stop_decision(answer)
    else:
        event_fields = claude_format.permission_decision(answer)
    if answer.context:
        event_fields["additionalContext"] = answer.context_text[:_MAX_CONTEXT]
    return claude_format.build_reply(event_name, answer, top_fields, event_fields)
