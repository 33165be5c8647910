"""Read the hook payloads of Copilot CLI and of VS Code as events."""

from tacitlint.agents import claude_format, events
from tacitlint.agents.agent import Payload
from tacitlint.agents.copilot import cli_tools, folders, native_names, vscode_tools
from tacitlint.agents.copilot.tool_use import ToolUse
from tacitlint.core.session import Session


def read_origin(payload: Payload) -> events.Origin:
    """Return a payload's origin. A subagent has its own session id, which is replaced by the main session's."""
    payload = native_names.translate(payload)
    origin = claude_format.read_origin(payload)
    if parent_id := payload.get("parent_agent_id"):
        return origin._replace(session_id=_main_session(origin.session_id, str(parent_id)))
    return origin


def _main_session(subagent_session: str, parent_session: str) -> str:
    """Return the id of the user's session that a subagent works for, and store it in the subagent's session.

    A payload names only the parent, which may itself be a subagent. In that case, the id was stored in the
    parent's session by an earlier call of this function.
    """
    main_session = Session(parent_session).main_session().load() or parent_session
    stored = Session(subagent_session).main_session()
    if stored.load() != main_session:
        stored.save(main_session)
    return main_session


def read_event(payload: Payload) -> events.Event | None:
    """Return the event that a payload describes, or None if tacitlint ignores that event or tool."""
    payload = native_names.translate(payload)
    origin = read_origin(payload)
    if "tool_name" in payload:
        return _read_tool_event(payload, origin)
    if origin.subagent_id:  # a subagent's prompt is not the user's, and its Stop does not end the turn
        return None
    transcript_path = str(payload.get("transcript_path") or folders.transcript(origin.session_id))
    prompt = str(payload.get("prompt") or "")
    match origin.event_name:
        case "UserPromptSubmit" if not prompt.startswith("<system_notification>"):
            return events.UserPrompt(prompt, transcript_path)
        case "Stop":
            return events.TurnEnd(bool(payload.get("stop_hook_active")), transcript_path)
        case "SessionStart":
            return events.SessionStart(is_after_compaction=False)
        case "SessionEnd":
            return events.SessionEnd(transcript_path)
        case _:
            return None


def _read_tool_event(payload: Payload, origin: events.Origin) -> events.Event | None:
    use = ToolUse(
        tool=payload["tool_name"],
        input=payload.get("tool_input") or {},
        cwd=origin.cwd,
        session_id=origin.session_id,
        id=str(payload.get("tool_use_id") or ""),
    )
    is_vscode_tool = use.tool in vscode_tools.TOOLS
    match origin.event_name:
        case "PreToolUse":
            return vscode_tools.read_before(use) if is_vscode_tool else cli_tools.read_before(use)
        case "PostToolUse" if is_vscode_tool:
            return vscode_tools.read_after(use)
        case "PostToolUse" | "PostToolUseFailure":
            return _read_after_tool(payload, use)
        case _:
            return None


def _read_after_tool(payload: Payload, use: ToolUse) -> events.AfterTool:
    """Return the event after a call of the CLI, or of a VS Code tool that is not in `vscode_tools.TOOLS`."""
    result = payload.get("tool_result") or {}
    error = payload.get("error")
    event = cli_tools.read_after(
        use, str(result.get("text_result_for_llm") or ""), None if error is None else str(error)
    )
    if "tool_response" in payload:  # only VS Code sends this key, and it does not say whether a call failed
        return event._replace(call=event.call._replace(is_outcome_known=False))
    return event
