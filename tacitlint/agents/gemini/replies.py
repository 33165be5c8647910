"""Write an answer as Gemini CLI reads it."""

from tacitlint.agents import claude_format
from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer. A refusal has the same shape before a tool and at the end of a turn."""
    top_fields = {"decision": "deny", "reason": answer.refusal_text} if answer.refusals else {}
    event_fields = {"additionalContext": answer.context_text} if answer.context else {}
    return claude_format.build_reply(event_name, answer, top_fields, event_fields)
