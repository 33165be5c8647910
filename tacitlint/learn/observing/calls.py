"""What is kept of one tool call."""

from __future__ import annotations

import json
import os
from typing import Any

from tacitlint.core import redact
from tacitlint.core.project import Project

INTENT, RESULT = "intent", "result"
OK, FAILED = "ok", "failed"
_MAX_TEXT = 1000
_MAX_ERROR = 400
_MAX_CHANGES = 8
_MAX_LINE = 200


def observation(project: Project, payload: dict[str, Any], phase: str, time: float) -> dict[str, Any]:
    """`payload` has the keys of a hook's."""
    call, error = payload.get("tool_input") or {}, payload.get("error")
    kept: dict[str, Any] = {
        "id": payload.get("tool_use_id") or os.urandom(8).hex(),
        "session": payload.get("session_id") or "",
        "time": round(time, 3),
        "phase": phase,
        "tool": payload.get("tool_name") or "",
        "outcome": "" if phase == INTENT else OK if error is None else FAILED,
    }
    file = call.get("file_path") or call.get("notebook_path")
    about = str(file or call.get("command") or json.dumps(call, ensure_ascii=False))
    is_secret = redact.names_secret_file(about)
    if file:
        kept["input"] = {"file_path": _trimmed(project.relative(about) or about)}
        kept |= {} if is_secret or error else _written(call, payload.get("tool_response"))
    elif "command" in call:
        kept["input"] = {"command": redact.MASK if is_secret else _trimmed(about)}
        kept["description"] = _trimmed(str(call.get("description") or ""), _MAX_LINE)
    else:
        kept["input"] = {"text": redact.MASK if is_secret else _trimmed(about, _MAX_ERROR)}
    if error and not is_secret and not file:
        kept["error"] = _trimmed(str(error), _MAX_ERROR)
    return kept


def _trimmed(text: str, length: int = _MAX_TEXT) -> str:
    """Redacted before it is cut, since half a secret would not be recognised."""
    return redact.redact(text[: 4 * length])[:length]


def _written(call: dict[str, Any], response: Any) -> dict[str, Any]:
    former = (
        (response.get("originalFile") or response.get("old_source")) if isinstance(response, dict) else ""
    )
    old = str(call.get("old_string", former) or "")
    new = call.get("new_string", call.get("content", call.get("new_source")))
    if not isinstance(new, str):
        return {}
    changes = []
    if old and "PRIVATE KEY" not in old + new:
        from tacitlint.learn.observing import lines

        changes = [
            [_trimmed(own, _MAX_LINE) for own in pair] for pair in lines.changed(old, new)[:_MAX_CHANGES]
        ]
    return {"written": _trimmed(new), "changes": changes}
