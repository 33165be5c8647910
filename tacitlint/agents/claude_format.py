"""The parts of Claude Code's hook format that other agents have adopted."""

import os

from tacitlint.agents.agent import Payload
from tacitlint.agents.answer import Answer
from tacitlint.agents.events import Origin


def read_origin(payload: Payload) -> Origin:
    return Origin(
        event_name=payload["hook_event_name"],
        session_id=str(payload.get("session_id") or ""),
        subagent_id=str(payload.get("agent_id") or ""),
        cwd=payload.get("cwd") or os.getcwd(),
    )


def stop_decision(answer: Answer) -> Payload:
    """Return the fields that send the agent back to work, or none if the answer has no refusal."""
    if answer.refusals:
        return {"decision": "block", "reason": answer.refusal_text}
    return {}


def permission_decision(answer: Answer) -> Payload:
    """Return the fields that deny a call, or else those that ask the user about it. They may be empty."""
    if answer.refusals:
        return {"permissionDecision": "deny", "permissionDecisionReason": answer.refusal_text}
    if answer.questions:
        return {"permissionDecision": "ask", "permissionDecisionReason": answer.question_text}
    return {}


def build_reply(event_name: str, answer: Answer, top_fields: Payload, event_fields: Payload) -> Payload:
    """Return a reply with `top_fields`, with `event_fields` in `hookSpecificOutput`, and with the notices."""
    reply = dict(top_fields)
    if event_fields:
        reply["hookSpecificOutput"] = {"hookEventName": event_name, **event_fields}
    if answer.notices:
        reply["systemMessage"] = answer.notice_text
    return reply
