"""Write an answer so that the CLI and VS Code both read it.

Depending on the client, the event and the naming, a field is read either at the top level or inside
`hookSpecificOutput`. None reads both, so every field goes in both places.
"""

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer. If the answer has a refusal, its questions are left out."""
    fields: Payload = {}
    if answer.refusals and event_name == "Stop":
        fields["decision"] = "block"
        fields["reason"] = "\n\n".join(answer.refusals)
    elif answer.refusals:
        fields["permissionDecision"] = "deny"
        fields["permissionDecisionReason"] = "\n\n".join(answer.refusals)
    elif answer.questions:
        fields["permissionDecision"] = "ask"
        fields["permissionDecisionReason"] = "\n".join(answer.questions)
    if answer.context:
        fields["additionalContext"] = "\n\n".join(answer.context)
    reply = dict(fields)
    if fields:
        reply["hookSpecificOutput"] = {"hookEventName": event_name, **fields}
    if answer.notices:
        reply["systemMessage"] = "\n".join(dict.fromkeys(answer.notices))
    return reply
