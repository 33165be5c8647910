"""Write an answer as `plugin.js` reads it."""

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer


def format_reply(answer: Answer) -> Payload:
    """Return the JSON object for an answer. It has the same shape at every event."""
    reply = {"refusal": answer.refusal_text, "context": answer.context_text, "notice": answer.notice_text}
    return {key: text for key, text in reply.items() if text}
