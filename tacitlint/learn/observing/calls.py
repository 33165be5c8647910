"""Turn a tool call into an observation: what is kept of it, cut short and without secrets.

This runs in the hook after every tool call, so its imports must stay light.
"""

import json
import os
from typing import NotRequired, TypedDict

from tacitlint.core import redact
from tacitlint.core.project import Project
from tacitlint.learn.observing.tool_call import ToolCall

# The phases of a call.
INTENT = "intent"  # it is about to run
RESULT = "result"  # it has finished

# The outcomes of a finished call.
OK = "ok"
FAILED = "failed"

MADE_UP_ID = "no-id-"  # how the id of a call starts if the agent gave none

_MAX_TEXT_LENGTH = 1000  # of a path, a command or written text
_MAX_OTHER_INPUT_LENGTH = 400
_MAX_ERROR_LENGTH = 400
_MAX_LINE_LENGTH = 200
_MAX_CHANGES = 8
_MAX_LINT_REPORTS = 25


class Observation(TypedDict):
    """One line of the journal."""

    id: str
    session: str
    time: float
    phase: str
    tool: str
    outcome: str  # empty for an intent
    input: dict[str, str]  # with one of the keys "file_path", "command" and "text"
    description: NotRequired[str]  # of a command
    error: NotRequired[str]  # how a failed call's output starts
    error_line: NotRequired[str]  # the line that says what went wrong, even if a pipe hid the exit code
    lint: NotRequired[list[tuple[str, str, str]]]  # the rule, path and message of a linter's findings
    written: NotRequired[str]  # the new text of an edit
    changes: NotRequired[list[tuple[str, str]]]  # the lines that an edit changed, before and after


def observation(project: Project, call: ToolCall, phase: str, time: float) -> Observation:
    """Return what the journal keeps of a call.

    A call on a file keeps the path and any text that was written, but never an error's text. Any other call keeps
    its input and its errors. If the call names a secret file such as `.env`, no written text, command or error
    is kept.
    """
    is_secret = redact.names_secret_file(call.file or call.command or _as_json(call.other_input))
    record = Observation(
        # The journal's readers tell calls apart by id, so a missing id is made up.
        id=call.id or MADE_UP_ID + os.urandom(8).hex(),
        session=call.session_id,
        time=round(time, 3),
        phase=phase,
        tool=call.tool,
        outcome=_outcome(call, phase),
        input=_input(project, call, is_secret),
    )
    if call.file:
        # A call that only reads has no `new_text`, and one that failed has written nothing.
        if call.new_text is not None and call.error is None and not is_secret:
            record["written"] = _excerpt(call.new_text, _MAX_TEXT_LENGTH)
            record["changes"] = _changed_lines(call.old_text, call.new_text)
        return record

    if call.command is not None:
        record["description"] = _excerpt(call.description, _MAX_LINE_LENGTH)
    # In `a | b`, `a; b` or a script of several lines, `a` can fail while the exit code is 0.
    may_hide_failure = bool(call.output) and any(mark in (call.command or "") for mark in "|;\n")
    if (call.error or may_hide_failure) and not is_secret:
        _add_errors(record, call)
    return record


def _add_errors(record: Observation, call: ToolCall) -> None:
    """Add to an observation the errors and linters' reports that its call printed. No other output is kept."""
    from tacitlint.learn.observing import error_lines, lint_reports  # noqa: PLC0415 (they compile many regexes)

    if call.error:
        record["error"] = _excerpt(call.error, _MAX_ERROR_LENGTH)
        error_line = error_lines.first_error(call.error)
    else:
        error_line = error_lines.hidden_error(call.command or "", call.output)
    if error_line:
        record["error_line"] = _excerpt(error_line, _MAX_LINE_LENGTH)
    if call.command and (reports := lint_reports.find(call.error or call.output)):
        record["lint"] = [
            (rule, _excerpt(path, _MAX_LINE_LENGTH), _excerpt(message, _MAX_LINE_LENGTH))
            for rule, path, message in reports[:_MAX_LINT_REPORTS]
        ]


def _outcome(call: ToolCall, phase: str) -> str:
    if phase == INTENT:
        return ""
    return OK if call.error is None else FAILED


def _input(project: Project, call: ToolCall, is_secret: bool) -> dict[str, str]:
    """Return the call's path, its command, or else its other input, under the key that says which it is."""
    if call.file:
        path = project.relative(call.file) or call.file  # a path outside the project stays as it is
        return {"file_path": _excerpt(path, _MAX_TEXT_LENGTH)}
    if call.command is not None:
        return {"command": redact.MASK if is_secret else _excerpt(call.command, _MAX_TEXT_LENGTH)}
    if is_secret:
        return {"text": redact.MASK}
    # The strings are redacted before JSON escapes them. The whole is redacted again, for a key such as "token".
    arguments = redact.in_strings(call.other_input, lambda text: _excerpt(text, _MAX_OTHER_INPUT_LENGTH))
    return {"text": _excerpt(_as_json(arguments), _MAX_OTHER_INPUT_LENGTH)}


def _as_json(arguments: object) -> str:
    return json.dumps(arguments, ensure_ascii=False)


def _changed_lines(old_text: str, new_text: str) -> list[tuple[str, str]]:
    """Return the first few lines that an edit changed, before and after."""
    if not old_text:  # a new file, or one whose earlier text is unknown
        return []
    if "PRIVATE KEY" in old_text + new_text:  # redaction would not recognise a single line of a key
        return []
    from tacitlint.learn.observing import lines  # noqa: PLC0415 (it imports difflib, which most calls do not need)

    changes = lines.changed(old_text, new_text)[:_MAX_CHANGES]
    return [(_redacted_line(old, old_text), _redacted_line(new, new_text)) for old, new in changes]


def _redacted_line(line: str, text: str) -> str:
    """Return `line`, which is a line of `text`, with its secrets redacted.

    The lines above are redacted along with it and then dropped, because they may show that it holds a secret:
    `"hunter2"` is recognised only by a `password =` on the line before.
    """
    text_before, _, _ = text.partition(line)
    lines_above, _, _ = text_before.rpartition("\n")
    redacted = redact.redact(f"{lines_above[-_MAX_LINE_LENGTH:]}\n{line}")
    _, _, redacted_line = redacted.rpartition("\n")
    return redacted_line[:_MAX_LINE_LENGTH]


def _excerpt(text: str, length: int) -> str:
    """Return the start of a text, with secrets redacted."""
    # Redact first and cut afterwards, since a secret cut in half would not be recognised. Four times the
    # length leaves room for the rest of such a secret, and spares redacting all of a huge text.
    return redact.redact(text[: 4 * length])[:length]
