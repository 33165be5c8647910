"""Write an answer as Cursor reads it. Cursor refuses a tool call if the hook's reply has an unexpected shape."""

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer."""
    reason = answer.refusal_text
    match event_name:
        case "preToolUse" if reason:
            # The editor gives the model `agent_message`, but Cursor's CLI gives it only `user_message`.
            return {"permission": "deny", "user_message": reason, "agent_message": reason}
        case "stop" if reason:
            return {"followup_message": reason}
        case "sessionStart" | "postToolUse" | "postToolUseFailure" if answer.context:
            return {"additional_context": answer.context_text}
        case _:
            return {}
