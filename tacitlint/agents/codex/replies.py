"""Write an answer as Codex reads it. It drops a whole reply, even a denial, that has a key unknown to that event."""

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer

_EVENTS_WITH_OWN_OUTPUT = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse")


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer."""
    reply: Payload = {}
    event_output: Payload = {}
    reason = "\n\n".join(answer.refusals)
    if reason and event_name == "Stop":
        reply = {"decision": "block", "reason": reason}
    elif reason and event_name == "PreToolUse":
        event_output = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    if answer.context and event_name in _EVENTS_WITH_OWN_OUTPUT:
        event_output["additionalContext"] = "\n\n".join(answer.context)
    if event_output:
        reply["hookSpecificOutput"] = {"hookEventName": event_name, **event_output}
    if answer.notices:
        reply["systemMessage"] = "\n".join(dict.fromkeys(answer.notices))
    return reply
