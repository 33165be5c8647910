"""What is kept of one tool call."""

from __future__ import annotations

import os
from typing import Any

from tacitlint.core import redact
from tacitlint.core.project import Project
from tacitlint.learn.observing.tool_call import ToolCall

INTENT, RESULT = "intent", "result"
OK, FAILED = "ok", "failed"
_MAX_TEXT = 1000
_MAX_ERROR = 400
_MAX_CHANGES = 8
_MAX_LINE = 200


def observation(project: Project, call: ToolCall, phase: str, time: float) -> dict[str, Any]:
    kept: dict[str, Any] = {
        "id": call.id or os.urandom(8).hex(),
        "session": call.session_id,
        "time": round(time, 3),
        "phase": phase,
        "tool": call.tool,
        "outcome": "" if phase == INTENT else OK if call.error is None else FAILED,
    }
    about = call.file or call.command or call.other_input
    is_secret = redact.names_secret_file(about)
    if call.file:
        kept["input"] = {"file_path": _trimmed(project.relative(about) or about)}
        kept |= {} if is_secret or call.error else _written(call.old_text, call.new_text)
    elif call.command is not None:
        kept["input"] = {"command": redact.MASK if is_secret else _trimmed(about)}
        kept["description"] = _trimmed(call.description, _MAX_LINE)
    else:
        kept["input"] = {"text": redact.MASK if is_secret else _trimmed(about, _MAX_ERROR)}
    if call.error and not is_secret and not call.file:
        kept["error"] = _trimmed(call.error, _MAX_ERROR)
    return kept


def _trimmed(text: str, length: int = _MAX_TEXT) -> str:
    """Redacted before it is cut, since half a secret would not be recognised."""
    return redact.redact(text[: 4 * length])[:length]


def _written(old: str, new: str | None) -> dict[str, Any]:
    if new is None:
        return {}
    changes = []
    if old and "PRIVATE KEY" not in old + new:
        from tacitlint.learn.observing import lines

        changes = [
            [_trimmed(own, _MAX_LINE) for own in pair] for pair in lines.changed(old, new)[:_MAX_CHANGES]
        ]
    return {"written": _trimmed(new), "changes": changes}
