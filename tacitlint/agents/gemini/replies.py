"""Write an answer as Gemini CLI reads it."""

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer. A refusal has the same shape before a tool and at the end of a turn."""
    reply: Payload = {}
    if answer.refusals:
        reply["decision"] = "deny"
        reply["reason"] = "\n\n".join(answer.refusals)
    if answer.context:
        context = "\n\n".join(answer.context)
        reply["hookSpecificOutput"] = {"hookEventName": event_name, "additionalContext": context}
    if answer.notices:
        distinct_notices = dict.fromkeys(answer.notices)
        reply["systemMessage"] = "\n".join(distinct_notices)
    return reply
