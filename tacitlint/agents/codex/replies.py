"""Write an answer as Codex reads it.

Codex drops a whole reply, even a denial, if the reply has a key that Codex does not expect at that event.
"""

from tacitlint.agents import claude_format
from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer

_EVENTS_WITH_CONTEXT = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer."""
    top_fields: Payload = {}
    event_fields: Payload = {}
    if event_name == "Stop":
        top_fields = claude_format.stop_decision(answer)
    elif event_name == "PreToolUse" and answer.refusals:
        event_fields = claude_format.permission_decision(answer)
    if answer.context and event_name in _EVENTS_WITH_CONTEXT:
        event_fields["additionalContext"] = answer.context_text
    return claude_format.build_reply(event_name, answer, top_fields, event_fields)
