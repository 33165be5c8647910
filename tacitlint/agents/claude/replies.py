"""Write an answer as Claude Code reads it."""

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer

_MAX_CONTEXT = 10_000  # characters; Claude Code saves a longer text to a file and shows the model its path


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer. If the answer has a refusal, its questions are left out."""
    reply: Payload = {}
    event_output: Payload = {}
    if answer.refusals and event_name == "Stop":
        reply["decision"] = "block"
        reply["reason"] = "\n\n".join(answer.refusals)
    elif answer.refusals:
        event_output["permissionDecision"] = "deny"
        event_output["permissionDecisionReason"] = "\n\n".join(answer.refusals)
    elif answer.questions:
        event_output["permissionDecision"] = "ask"
        event_output["permissionDecisionReason"] = "\n".join(answer.questions)
    if answer.context:
        event_output["additionalContext"] = "\n\n".join(answer.context)[:_MAX_CONTEXT]
    if event_output:
        reply["hookSpecificOutput"] = {"hookEventName": event_name, **event_output}
    if answer.notices:
        distinct_notices = dict.fromkeys(answer.notices)
        reply["systemMessage"] = "\n".join(distinct_notices)
    return reply
