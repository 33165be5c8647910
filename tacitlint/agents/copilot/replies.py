"""Write an answer so that the CLI and VS Code both read it.

Whether a field is read at the top level or inside `hookSpecificOutput` depends on the client, on the event,
and on whether the hook is registered under Claude Code's name for the event. A field is never read from both
places, so it is safe to write every field in both.
"""

from tacitlint.agents import claude_format
from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer


def format_reply(event_name: str, answer: Answer) -> Payload:
    """Return the JSON object for an answer."""
    decision = claude_format.stop_decision if event_name == "Stop" else claude_format.permission_decision
    fields = decision(answer)
    if answer.context:
        fields["additionalContext"] = answer.context_text
    return claude_format.build_reply(event_name, answer, top_fields=fields, event_fields=fields)
